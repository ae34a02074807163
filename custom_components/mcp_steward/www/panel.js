var ei=Object.defineProperty;var ti=Object.getOwnPropertyDescriptor;var p=(s,t,e,n)=>{for(var i=n>1?void 0:n?ti(t,e):t,o=s.length-1,r;o>=0;o--)(r=s[o])&&(i=(n?r(t,e,i):r(i))||i);return n&&i&&ei(t,e,i),i};var At=globalThis,Ct=At.ShadowRoot&&(At.ShadyCSS===void 0||At.ShadyCSS.nativeShadow)&&"adoptedStyleSheets"in Document.prototype&&"replace"in CSSStyleSheet.prototype,dn=Symbol(),Un=new WeakMap,st=class{constructor(t,e,n){if(this._$cssResult$=!0,n!==dn)throw Error("CSSResult is not constructable. Use `unsafeCSS` or `css` instead.");this.cssText=t,this.t=e}get styleSheet(){let t=this.o,e=this.t;if(Ct&&t===void 0){let n=e!==void 0&&e.length===1;n&&(t=Un.get(e)),t===void 0&&((this.o=t=new CSSStyleSheet).replaceSync(this.cssText),n&&Un.set(e,t))}return t}toString(){return this.cssText}},In=s=>new st(typeof s=="string"?s:s+"",void 0,dn),de=(s,...t)=>{let e=s.length===1?s[0]:t.reduce((n,i,o)=>n+(r=>{if(r._$cssResult$===!0)return r.cssText;if(typeof r=="number")return r;throw Error("Value passed to 'css' function must be a 'css' function result: "+r+". Use 'unsafeCSS' to pass non-literal values, but take care to ensure page security.")})(i)+s[o+1],s[0]);return new st(e,s,dn)},Mn=(s,t)=>{if(Ct)s.adoptedStyleSheets=t.map(e=>e instanceof CSSStyleSheet?e:e.styleSheet);else for(let e of t){let n=document.createElement("style"),i=At.litNonce;i!==void 0&&n.setAttribute("nonce",i),n.textContent=e.cssText,s.appendChild(n)}},un=Ct?s=>s:s=>s instanceof CSSStyleSheet?(t=>{let e="";for(let n of t.cssRules)e+=n.cssText;return In(e)})(s):s;var{is:ni,defineProperty:si,getOwnPropertyDescriptor:ii,getOwnPropertyNames:ai,getOwnPropertySymbols:oi,getPrototypeOf:ri}=Object,St=globalThis,Wn=St.trustedTypes,li=Wn?Wn.emptyScript:"",ci=St.reactiveElementPolyfillSupport,it=(s,t)=>s,at={toAttribute(s,t){switch(t){case Boolean:s=s?li:null;break;case Object:case Array:s=s==null?s:JSON.stringify(s)}return s},fromAttribute(s,t){let e=s;switch(t){case Boolean:e=s!==null;break;case Number:e=s===null?null:Number(s);break;case Object:case Array:try{e=JSON.parse(s)}catch{e=null}}return e}},Et=(s,t)=>!ni(s,t),Vn={attribute:!0,type:String,converter:at,reflect:!1,useDefault:!1,hasChanged:Et};Symbol.metadata??=Symbol("metadata"),St.litPropertyMetadata??=new WeakMap;var ue=class extends HTMLElement{static addInitializer(t){this._$Ei(),(this.l??=[]).push(t)}static get observedAttributes(){return this.finalize(),this._$Eh&&[...this._$Eh.keys()]}static createProperty(t,e=Vn){if(e.state&&(e.attribute=!1),this._$Ei(),this.prototype.hasOwnProperty(t)&&((e=Object.create(e)).wrapped=!0),this.elementProperties.set(t,e),!e.noAccessor){let n=Symbol(),i=this.getPropertyDescriptor(t,n,e);i!==void 0&&si(this.prototype,t,i)}}static getPropertyDescriptor(t,e,n){let{get:i,set:o}=ii(this.prototype,t)??{get(){return this[e]},set(r){this[e]=r}};return{get:i,set(r){let l=i?.call(this);o?.call(this,r),this.requestUpdate(t,l,n)},configurable:!0,enumerable:!0}}static getPropertyOptions(t){return this.elementProperties.get(t)??Vn}static _$Ei(){if(this.hasOwnProperty(it("elementProperties")))return;let t=ri(this);t.finalize(),t.l!==void 0&&(this.l=[...t.l]),this.elementProperties=new Map(t.elementProperties)}static finalize(){if(this.hasOwnProperty(it("finalized")))return;if(this.finalized=!0,this._$Ei(),this.hasOwnProperty(it("properties"))){let e=this.properties,n=[...ai(e),...oi(e)];for(let i of n)this.createProperty(i,e[i])}let t=this[Symbol.metadata];if(t!==null){let e=litPropertyMetadata.get(t);if(e!==void 0)for(let[n,i]of e)this.elementProperties.set(n,i)}this._$Eh=new Map;for(let[e,n]of this.elementProperties){let i=this._$Eu(e,n);i!==void 0&&this._$Eh.set(i,e)}this.elementStyles=this.finalizeStyles(this.styles)}static finalizeStyles(t){let e=[];if(Array.isArray(t)){let n=new Set(t.flat(1/0).reverse());for(let i of n)e.unshift(un(i))}else t!==void 0&&e.push(un(t));return e}static _$Eu(t,e){let n=e.attribute;return n===!1?void 0:typeof n=="string"?n:typeof t=="string"?t.toLowerCase():void 0}constructor(){super(),this._$Ep=void 0,this.isUpdatePending=!1,this.hasUpdated=!1,this._$Em=null,this._$Ev()}_$Ev(){this._$ES=new Promise(t=>this.enableUpdating=t),this._$AL=new Map,this._$E_(),this.requestUpdate(),this.constructor.l?.forEach(t=>t(this))}addController(t){(this._$EO??=new Set).add(t),this.renderRoot!==void 0&&this.isConnected&&t.hostConnected?.()}removeController(t){this._$EO?.delete(t)}_$E_(){let t=new Map,e=this.constructor.elementProperties;for(let n of e.keys())this.hasOwnProperty(n)&&(t.set(n,this[n]),delete this[n]);t.size>0&&(this._$Ep=t)}createRenderRoot(){let t=this.shadowRoot??this.attachShadow(this.constructor.shadowRootOptions);return Mn(t,this.constructor.elementStyles),t}connectedCallback(){this.renderRoot??=this.createRenderRoot(),this.enableUpdating(!0),this._$EO?.forEach(t=>t.hostConnected?.())}enableUpdating(t){}disconnectedCallback(){this._$EO?.forEach(t=>t.hostDisconnected?.())}attributeChangedCallback(t,e,n){this._$AK(t,n)}_$ET(t,e){let n=this.constructor.elementProperties.get(t),i=this.constructor._$Eu(t,n);if(i!==void 0&&n.reflect===!0){let o=(n.converter?.toAttribute!==void 0?n.converter:at).toAttribute(e,n.type);this._$Em=t,o==null?this.removeAttribute(i):this.setAttribute(i,o),this._$Em=null}}_$AK(t,e){let n=this.constructor,i=n._$Eh.get(t);if(i!==void 0&&this._$Em!==i){let o=n.getPropertyOptions(i),r=typeof o.converter=="function"?{fromAttribute:o.converter}:o.converter?.fromAttribute!==void 0?o.converter:at;this._$Em=i;let l=r.fromAttribute(e,o.type);this[i]=l??this._$Ej?.get(i)??l,this._$Em=null}}requestUpdate(t,e,n,i=!1,o){if(t!==void 0){let r=this.constructor;if(i===!1&&(o=this[t]),n??=r.getPropertyOptions(t),!((n.hasChanged??Et)(o,e)||n.useDefault&&n.reflect&&o===this._$Ej?.get(t)&&!this.hasAttribute(r._$Eu(t,n))))return;this.C(t,e,n)}this.isUpdatePending===!1&&(this._$ES=this._$EP())}C(t,e,{useDefault:n,reflect:i,wrapped:o},r){n&&!(this._$Ej??=new Map).has(t)&&(this._$Ej.set(t,r??e??this[t]),o!==!0||r!==void 0)||(this._$AL.has(t)||(this.hasUpdated||n||(e=void 0),this._$AL.set(t,e)),i===!0&&this._$Em!==t&&(this._$Eq??=new Set).add(t))}async _$EP(){this.isUpdatePending=!0;try{await this._$ES}catch(e){Promise.reject(e)}let t=this.scheduleUpdate();return t!=null&&await t,!this.isUpdatePending}scheduleUpdate(){return this.performUpdate()}performUpdate(){if(!this.isUpdatePending)return;if(!this.hasUpdated){if(this.renderRoot??=this.createRenderRoot(),this._$Ep){for(let[i,o]of this._$Ep)this[i]=o;this._$Ep=void 0}let n=this.constructor.elementProperties;if(n.size>0)for(let[i,o]of n){let{wrapped:r}=o,l=this[i];r!==!0||this._$AL.has(i)||l===void 0||this.C(i,void 0,o,l)}}let t=!1,e=this._$AL;try{t=this.shouldUpdate(e),t?(this.willUpdate(e),this._$EO?.forEach(n=>n.hostUpdate?.()),this.update(e)):this._$EM()}catch(n){throw t=!1,this._$EM(),n}t&&this._$AE(e)}willUpdate(t){}_$AE(t){this._$EO?.forEach(e=>e.hostUpdated?.()),this.hasUpdated||(this.hasUpdated=!0,this.firstUpdated(t)),this.updated(t)}_$EM(){this._$AL=new Map,this.isUpdatePending=!1}get updateComplete(){return this.getUpdateComplete()}getUpdateComplete(){return this._$ES}shouldUpdate(t){return!0}update(t){this._$Eq&&=this._$Eq.forEach(e=>this._$ET(e,this[e])),this._$EM()}updated(t){}firstUpdated(t){}};ue.elementStyles=[],ue.shadowRootOptions={mode:"open"},ue[it("elementProperties")]=new Map,ue[it("finalized")]=new Map,ci?.({ReactiveElement:ue}),(St.reactiveElementVersions??=[]).push("2.1.2");var hn=globalThis,Bn=s=>s,zt=hn.trustedTypes,Gn=zt?zt.createPolicy("lit-html",{createHTML:s=>s}):void 0,mn="$lit$",pe=`lit$${Math.random().toFixed(9).slice(2)}$`,gn="?"+pe,di=`<${gn}>`,Se=document,rt=()=>Se.createComment(""),lt=s=>s===null||typeof s!="object"&&typeof s!="function",fn=Array.isArray,Qn=s=>fn(s)||typeof s?.[Symbol.iterator]=="function",pn=`[ 	
\f\r]`,ot=/<(?:(!--|\/[^a-zA-Z])|(\/?[a-zA-Z][^>\s]*)|(\/?$))/g,Fn=/-->/g,Kn=/>/g,Ae=RegExp(`>|${pn}(?:([^\\s"'>=/]+)(${pn}*=${pn}*(?:[^ 	
\f\r"'\`<>=]|("|')|))|$)`,"g"),Zn=/'/g,Jn=/"/g,Xn=/^(?:script|style|textarea|title)$/i,vn=s=>(t,...e)=>({_$litType$:s,strings:t,values:e}),d=vn(1),bn=vn(2),wa=vn(3),D=Symbol.for("lit-noChange"),u=Symbol.for("lit-nothing"),Yn=new WeakMap,Ce=Se.createTreeWalker(Se,129);function es(s,t){if(!fn(s)||!s.hasOwnProperty("raw"))throw Error("invalid template strings array");return Gn!==void 0?Gn.createHTML(t):t}var ts=(s,t)=>{let e=s.length-1,n=[],i,o=t===2?"<svg>":t===3?"<math>":"",r=ot;for(let l=0;l<e;l++){let c=s[l],m,g,h=-1,f=0;for(;f<c.length&&(r.lastIndex=f,g=r.exec(c),g!==null);)f=r.lastIndex,r===ot?g[1]==="!--"?r=Fn:g[1]!==void 0?r=Kn:g[2]!==void 0?(Xn.test(g[2])&&(i=RegExp("</"+g[2],"g")),r=Ae):g[3]!==void 0&&(r=Ae):r===Ae?g[0]===">"?(r=i??ot,h=-1):g[1]===void 0?h=-2:(h=r.lastIndex-g[2].length,m=g[1],r=g[3]===void 0?Ae:g[3]==='"'?Jn:Zn):r===Jn||r===Zn?r=Ae:r===Fn||r===Kn?r=ot:(r=Ae,i=void 0);let w=r===Ae&&s[l+1].startsWith("/>")?" ":"";o+=r===ot?c+di:h>=0?(n.push(m),c.slice(0,h)+mn+c.slice(h)+pe+w):c+pe+(h===-2?l:w)}return[es(s,o+(s[e]||"<?>")+(t===2?"</svg>":t===3?"</math>":"")),n]},ct=class s{constructor({strings:t,_$litType$:e},n){let i;this.parts=[];let o=0,r=0,l=t.length-1,c=this.parts,[m,g]=ts(t,e);if(this.el=s.createElement(m,n),Ce.currentNode=this.el.content,e===2||e===3){let h=this.el.content.firstChild;h.replaceWith(...h.childNodes)}for(;(i=Ce.nextNode())!==null&&c.length<l;){if(i.nodeType===1){if(i.hasAttributes())for(let h of i.getAttributeNames())if(h.endsWith(mn)){let f=g[r++],w=i.getAttribute(h).split(pe),E=/([.?@])?(.*)/.exec(f);c.push({type:1,index:o,name:E[2],strings:w,ctor:E[1]==="."?Pt:E[1]==="?"?Rt:E[1]==="@"?Nt:ze}),i.removeAttribute(h)}else h.startsWith(pe)&&(c.push({type:6,index:o}),i.removeAttribute(h));if(Xn.test(i.tagName)){let h=i.textContent.split(pe),f=h.length-1;if(f>0){i.textContent=zt?zt.emptyScript:"";for(let w=0;w<f;w++)i.append(h[w],rt()),Ce.nextNode(),c.push({type:2,index:++o});i.append(h[f],rt())}}}else if(i.nodeType===8)if(i.data===gn)c.push({type:2,index:o});else{let h=-1;for(;(h=i.data.indexOf(pe,h+1))!==-1;)c.push({type:7,index:o}),h+=pe.length-1}o++}}static createElement(t,e){let n=Se.createElement("template");return n.innerHTML=t,n}};function Ee(s,t,e=s,n){if(t===D)return t;let i=n!==void 0?e._$Co?.[n]:e._$Cl,o=lt(t)?void 0:t._$litDirective$;return i?.constructor!==o&&(i?._$AO?.(!1),o===void 0?i=void 0:(i=new o(s),i._$AT(s,e,n)),n!==void 0?(e._$Co??=[])[n]=i:e._$Cl=i),i!==void 0&&(t=Ee(s,i._$AS(s,t.values),i,n)),t}var Tt=class{constructor(t,e){this._$AV=[],this._$AN=void 0,this._$AD=t,this._$AM=e}get parentNode(){return this._$AM.parentNode}get _$AU(){return this._$AM._$AU}u(t){let{el:{content:e},parts:n}=this._$AD,i=(t?.creationScope??Se).importNode(e,!0);Ce.currentNode=i;let o=Ce.nextNode(),r=0,l=0,c=n[0];for(;c!==void 0;){if(r===c.index){let m;c.type===2?m=new Oe(o,o.nextSibling,this,t):c.type===1?m=new c.ctor(o,c.name,c.strings,this,t):c.type===6&&(m=new jt(o,this,t)),this._$AV.push(m),c=n[++l]}r!==c?.index&&(o=Ce.nextNode(),r++)}return Ce.currentNode=Se,i}p(t){let e=0;for(let n of this._$AV)n!==void 0&&(n.strings!==void 0?(n._$AI(t,n,e),e+=n.strings.length-2):n._$AI(t[e])),e++}},Oe=class s{get _$AU(){return this._$AM?._$AU??this._$Cv}constructor(t,e,n,i){this.type=2,this._$AH=u,this._$AN=void 0,this._$AA=t,this._$AB=e,this._$AM=n,this.options=i,this._$Cv=i?.isConnected??!0}get parentNode(){let t=this._$AA.parentNode,e=this._$AM;return e!==void 0&&t?.nodeType===11&&(t=e.parentNode),t}get startNode(){return this._$AA}get endNode(){return this._$AB}_$AI(t,e=this){t=Ee(this,t,e),lt(t)?t===u||t==null||t===""?(this._$AH!==u&&this._$AR(),this._$AH=u):t!==this._$AH&&t!==D&&this._(t):t._$litType$!==void 0?this.$(t):t.nodeType!==void 0?this.T(t):Qn(t)?this.k(t):this._(t)}O(t){return this._$AA.parentNode.insertBefore(t,this._$AB)}T(t){this._$AH!==t&&(this._$AR(),this._$AH=this.O(t))}_(t){this._$AH!==u&&lt(this._$AH)?this._$AA.nextSibling.data=t:this.T(Se.createTextNode(t)),this._$AH=t}$(t){let{values:e,_$litType$:n}=t,i=typeof n=="number"?this._$AC(t):(n.el===void 0&&(n.el=ct.createElement(es(n.h,n.h[0]),this.options)),n);if(this._$AH?._$AD===i)this._$AH.p(e);else{let o=new Tt(i,this),r=o.u(this.options);o.p(e),this.T(r),this._$AH=o}}_$AC(t){let e=Yn.get(t.strings);return e===void 0&&Yn.set(t.strings,e=new ct(t)),e}k(t){fn(this._$AH)||(this._$AH=[],this._$AR());let e=this._$AH,n,i=0;for(let o of t)i===e.length?e.push(n=new s(this.O(rt()),this.O(rt()),this,this.options)):n=e[i],n._$AI(o),i++;i<e.length&&(this._$AR(n&&n._$AB.nextSibling,i),e.length=i)}_$AR(t=this._$AA.nextSibling,e){for(this._$AP?.(!1,!0,e);t!==this._$AB;){let n=Bn(t).nextSibling;Bn(t).remove(),t=n}}setConnected(t){this._$AM===void 0&&(this._$Cv=t,this._$AP?.(t))}},ze=class{get tagName(){return this.element.tagName}get _$AU(){return this._$AM._$AU}constructor(t,e,n,i,o){this.type=1,this._$AH=u,this._$AN=void 0,this.element=t,this.name=e,this._$AM=i,this.options=o,n.length>2||n[0]!==""||n[1]!==""?(this._$AH=Array(n.length-1).fill(new String),this.strings=n):this._$AH=u}_$AI(t,e=this,n,i){let o=this.strings,r=!1;if(o===void 0)t=Ee(this,t,e,0),r=!lt(t)||t!==this._$AH&&t!==D,r&&(this._$AH=t);else{let l=t,c,m;for(t=o[0],c=0;c<o.length-1;c++)m=Ee(this,l[n+c],e,c),m===D&&(m=this._$AH[c]),r||=!lt(m)||m!==this._$AH[c],m===u?t=u:t!==u&&(t+=(m??"")+o[c+1]),this._$AH[c]=m}r&&!i&&this.j(t)}j(t){t===u?this.element.removeAttribute(this.name):this.element.setAttribute(this.name,t??"")}},Pt=class extends ze{constructor(){super(...arguments),this.type=3}j(t){this.element[this.name]=t===u?void 0:t}},Rt=class extends ze{constructor(){super(...arguments),this.type=4}j(t){this.element.toggleAttribute(this.name,!!t&&t!==u)}},Nt=class extends ze{constructor(t,e,n,i,o){super(t,e,n,i,o),this.type=5}_$AI(t,e=this){if((t=Ee(this,t,e,0)??u)===D)return;let n=this._$AH,i=t===u&&n!==u||t.capture!==n.capture||t.once!==n.once||t.passive!==n.passive,o=t!==u&&(n===u||i);i&&this.element.removeEventListener(this.name,this,n),o&&this.element.addEventListener(this.name,this,t),this._$AH=t}handleEvent(t){typeof this._$AH=="function"?this._$AH.call(this.options?.host??this.element,t):this._$AH.handleEvent(t)}},jt=class{constructor(t,e,n){this.element=t,this.type=6,this._$AN=void 0,this._$AM=e,this.options=n}get _$AU(){return this._$AM._$AU}_$AI(t){Ee(this,t)}},ns={M:mn,P:pe,A:gn,C:1,L:ts,R:Tt,D:Qn,V:Ee,I:Oe,H:ze,N:Rt,U:Nt,B:Pt,F:jt},ui=hn.litHtmlPolyfillSupport;ui?.(ct,Oe),(hn.litHtmlVersions??=[]).push("3.3.3");var ss=(s,t,e)=>{let n=e?.renderBefore??t,i=n._$litPart$;if(i===void 0){let o=e?.renderBefore??null;n._$litPart$=i=new Oe(t.insertBefore(rt(),o),o,void 0,e??{})}return i._$AI(s),i};var wn=globalThis,ee=class extends ue{constructor(){super(...arguments),this.renderOptions={host:this},this._$Do=void 0}createRenderRoot(){let t=super.createRenderRoot();return this.renderOptions.renderBefore??=t.firstChild,t}update(t){let e=this.render();this.hasUpdated||(this.renderOptions.isConnected=this.isConnected),super.update(t),this._$Do=ss(e,this.renderRoot,this.renderOptions)}connectedCallback(){super.connectedCallback(),this._$Do?.setConnected(!0)}disconnectedCallback(){super.disconnectedCallback(),this._$Do?.setConnected(!1)}render(){return D}};ee._$litElement$=!0,ee.finalized=!0,wn.litElementHydrateSupport?.({LitElement:ee});var pi=wn.litElementPolyfillSupport;pi?.({LitElement:ee});(wn.litElementVersions??=[]).push("4.2.2");var y=s=>(t,e)=>{e!==void 0?e.addInitializer(()=>{customElements.define(s,t)}):customElements.define(s,t)};var hi={attribute:!0,type:String,converter:at,reflect:!1,hasChanged:Et},mi=(s=hi,t,e)=>{let{kind:n,metadata:i}=e,o=globalThis.litPropertyMetadata.get(i);if(o===void 0&&globalThis.litPropertyMetadata.set(i,o=new Map),n==="setter"&&((s=Object.create(s)).wrapped=!0),o.set(e.name,s),n==="accessor"){let{name:r}=e;return{set(l){let c=t.get.call(this);t.set.call(this,l),this.requestUpdate(r,c,s,!0,l)},init(l){return l!==void 0&&this.C(r,void 0,s,l),l}}}if(n==="setter"){let{name:r}=e;return function(l){let c=this[r];t.call(this,l),this.requestUpdate(r,c,s,!0,l)}}throw Error("Unsupported decorator location: "+n)};function A(s){return(t,e)=>typeof e=="object"?mi(s,t,e):((n,i,o)=>{let r=i.hasOwnProperty(o);return i.constructor.createProperty(o,n),r?Object.getOwnPropertyDescriptor(i,o):void 0})(s,t,e)}function b(s){return A({...s,state:!0,attribute:!1})}var is={translation_notice:"Diese Texte wurden maschinell übersetzt. Korrekturen sind willkommen.",add:"Hinzufügen",all:"Alle",cancel:"Abbrechen",close:"Schließen",copied:"{name} kopiert",copy:"{name} kopieren",edit_item:"{name} bearbeiten",expires:"Läuft ab: {when}",loading:"Wird geladen…",menu:"Seitenleiste",more:"Mehr anzeigen",name:"Name",read_only_now:"Nur-Lesen ist an: Kein Assistent kann etwas steuern oder ändern.",remove_item:"{name} entfernen",save:"Speichern",saved:"Gespeichert",type_to_add:"Zum Hinzufügen tippen",done:"Fertig",expired:"Abgelaufen: {when}",more_count:"{count} weitere",not_done:"Das wurde nicht ausgeführt.",not_saved:"Das wurde nicht gespeichert.",not_saved_item:"Deine Änderung an „{name}“ wurde nicht gespeichert.",not_saved_yet:"Noch nicht gespeichert",remove:"Entfernen",technical:"Technische Details",try_again:"Erneut versuchen",working:"Warte auf Home Assistant …","tab.connect":"Verbinden","tab.approvals":"Freigaben","tab.timeline":"Verlauf","tab.health":"Zustand","tab.tools":"Werkzeuge","tab.policy":"Richtlinie","tab.settings":"Einstellungen","profile.read":"Lesen","profile.read_about":"Sieht Zustände, Verlauf und Konfiguration.","profile.control":"Steuern","profile.control_about":"Bedient auch Geräte. Schlösser, Alarmanlagen und Garagentore warten auf dich.","profile.build":"Bauen","profile.build_about":"Bedient auch Geräte und ändert die Konfiguration. Riskantes wartet auf dich.","auth.webhook":"Geheime URL","auth.webhook_about":"Funktioniert mit jeder App.","auth.key":"Bearer-Schlüssel","auth.key_about":"Hält das Geheimnis aus der URL heraus, für Apps, die Header senden können.","auth.oauth":"OAuth","auth.oauth_about":"Für Apps, die nach Client-ID und Secret fragen.","client.title":"Clients","client.add":"Client hinzufügen","client.none":"Noch keine Clients. Lege für jede App einen an.","client.profile":"Profil","client.auth":"Verbindet sich mit","client.redirects":"Weiterleitungs-URIs","client.redirects_about":"Wie die App sie anzeigt, durch Leerzeichen getrennt.","client.expires":"Läuft ab (optional)","client.compact":"Kompakte Werkzeugliste","client.compact_about":"Für kleine Modelle: angeheftete Werkzeuge und eine Suche für den Rest.","client.cameras":"Kameras","client.cameras_about":"Darf Kamerabilder und Screenshots sehen.","client.code":"Code-Modus","client.code_about":"Darf abgeschottetes Python ausführen, das seine Werkzeuge aufruft. Installiert ein Paket von 20 MB.","client.seen":"Zuletzt gesehen {when}","client.never_seen":"Noch nie gesehen","client.set_up":"Einrichten","client.rotate":"Geheimnis ersetzen","client.rotate_about":"{name} wird sofort getrennt, bis du es neu einrichtest.","client.revoke":"Widerrufen","client.revoke_about":"{name} verliert den Zugriff endgültig. Die Änderungen bleiben im Verlauf.","client.self_service":"Eine App kann sich auch selbst anmelden und dich um Zugriff bitten.","client.use_oauth":"OAuth nutzen","place.cloud":"Nabu Casa","place.external":"Internet","place.local":"Lokales Netz","place.lan":"LAN-Port","place.browser":"Wie in diesem Browser","setup.title":"{name} einrichten","setup.app":"App","setup.other":"Andere App","setup.address":"Adresse","setup.client_id":"Client-ID","setup.client_secret":"Client-Secret","setup.once":"Kopiere das Geheimnis jetzt. Es wird nicht erneut angezeigt.","setup.needs_public":"{app} verbindet sich aus dem Internet und braucht eine öffentliche HTTPS-Adresse. Dies ist keine.","setup.needs_https":"Viele Apps verweigern die Anmeldung über einfaches HTTP. Wähle eine HTTPS-Adresse, oder füge einen Client mit geheimer URL oder Schlüssel hinzu.","setup.no_key":"Nutze für {app} eine geheime URL oder OAuth statt eines Schlüssels.","setup.about_webhook":"Behandle diese URL wie ein Passwort. Sie braucht keine Anmeldung: Zeigt die App den Home-Assistant-Login, brich ab.","setup.about_key":"Die App sendet den Schlüssel als Bearer-Token. Ist er verloren, bearbeite den Client und ersetze das Geheimnis.","setup.about_oauth":"Bei der Anmeldung öffnet die App dieses Panel, in dem du ihr Profil wählst.","setup.choose":"Wähle deine App …","setup.choose_about":"Wähle deine App, um ihre Schritte zu sehen. Die meisten brauchen nur diese URL.","steps.claude":"Öffne in Claude Anpassen → Konnektoren, füge einen eigenen Konnektor hinzu und füge die URL ein. Er gilt dann für Web, Desktop und Handy.","steps.desktop":"Um im eigenen Netz zu bleiben, ergänze dies in {file} und starte die App neu. Die Brücke mcp-remote braucht Node.js.","steps.chatgpt":"Aktiviere in den ChatGPT-Einstellungen den Entwicklermodus und erstelle eine App mit dieser URL. Wähle bei einer geheimen URL keine Authentifizierung.","steps.terminal":"Führe dies in einem Terminal aus.","steps.file":"Ergänze dies in {file}.","steps.vscode":"Führe „MCP: Open User Configuration“ in der Befehlspalette aus und ergänze dies.","steps.gemini":"Führe dies in einem Terminal aus. Gemini CLI verbindet sich nur, wenn du es in einem Ordner startest, dem es vertraut.","steps.opencode":"Ergänze dies in {file}. Lehnt ein älteres OpenCode es ab, lass die Ebene „servers“ weg.","steps.openwebui":"Öffne als Admin Settings → Integrations, füge einen MCP-Konnektor hinzu und füge die URL ein. Bei einer geheimen URL: Auth auf None.","steps.any":"Füge einen entfernten MCP-Server mit dieser URL hinzu. Der Transport ist Streamable HTTP.","check.title":"Verbindungsprüfung","check.about":"Geprüft werden nur die Einstellungen, ohne Anfrage. Eine Firewall oder ein Tunnel-Login bleibt unsichtbar.","check.fine":"Nichts in deinen Einstellungen steht einem Client im Weg.","check.no_external_url":"Es gibt keine Internetadresse, daher können sich Claude und ChatGPT nicht verbinden, Apps im eigenen Netz schon. Aktiviere den Fernzugriff von Nabu Casa oder trage unter Einstellungen → System → Netzwerk eine Adresse ein.","check.private_host":"Deine Internetadresse ist privat und für Claude und ChatGPT unerreichbar.","check.port":"Deine Internetadresse enthält einen Port. Gehostete Apps erreichen oft nur Port 443: Leite diesen weiter oder nutze einen Tunnel.","check.plain_http":"Deine Internetadresse nutzt reines HTTP. Gehostete Apps lehnen das ab, und Geheimnisse wären unverschlüsselt. Nutze HTTPS.","check.proxy_untrusted":"Ein Proxy scheint diese Adresse zu bedienen, doch Home Assistant vertraut keinem. Seine Anfragen erhalten 400 oder gelten als lokal. Aktiviere X-Forwarded-For in den HTTP-Einstellungen und vertraue dem Proxy.","check.proxy_refused":"In der letzten Stunde hat Home Assistant eine Anfrage wegen ihrer Proxy-Header abgelehnt. Prüfe die vertrauenswürdigen Proxys in den HTTP-Einstellungen.","check.local_only":"„Nur lokales Netz“ ist an, Anfragen aus dem Internet werden abgelehnt.","requests.title":"Letzte Anfragen","requests.none":"Keine seit dem Start von Home Assistant. Falls eine App es versucht hat, kam sie nicht bis hierher.","requests.unknown":"Unbekannter Absender","requests.forwarded":"über einen Proxy","authorize.title":"„{name}“ Zugriff auf dein Zuhause geben?","authorize.redirect":"Der Zugriff geht an:","authorize.document":"Der Name stammt von der Website der App.","authorize.preset":"Dieser Client wurde in diesem Panel angelegt.","authorize.registration":"Die App hat diesen Namen selbst gewählt, niemand hat ihn geprüft.","authorize.caution":"Erlaube es nur, wenn du diese Anmeldung gerade selbst gestartet hast.","authorize.allow":"Erlauben","authorize.client":"Anmelden als","authorize.new":"Ein neuer Client","authorize.same_about":"Die Regeln, verborgenen Entitäten und das Ablaufdatum dieses Clients bleiben.","authorize.new_about":"Keine der Grenzen, die du für den früheren Client gesetzt hast, gilt dann.","authorize.expired":"Der Zugriff von {name} endete am {when}. Setze zum Erneuern ein neues Ablaufdatum, oder lass es leer für unbegrenzt.","authorize.raised":"Das ist mehr, als {name} jetzt darf. Die früheren Anmeldungen enden, damit sie es nicht auch erhalten.","authorize.renew":"Erneuern und erlauben","approvals.asks":"{name} fragt an","approvals.approve":"Freigeben","approvals.deny":"Ablehnen","approvals.always":"Immer erlauben","approvals.always_about":"„Immer“ gilt nur für genau diese Änderung dieses Clients.","approvals.none":"Nichts wartet","approvals.none_about":"Will ein Assistent eine Tür öffnen oder etwas Unumkehrbares tun, fragt er zuerst hier.","approvals.all":"Alle wartenden Änderungen","approvals.always_saved":"Ab jetzt ist es ohne Nachfrage erlaubt","approvals.always_not_saved":"„Immer erlauben“ wurde nicht gespeichert, es wird also wieder gefragt","approvals.simulating":"Wird an der letzten Woche ausprobiert …","change.reason":"Die Begründung von {name}","change.waits_for":"Warum es deine Freigabe braucht","change.refused_for":"Was abgelehnt wird","change.route":"Über {route}","change.arguments":"Die genaue Anfrage","change.unchanged":"Es würde sich nichts ändern.","change.waited_for":"Warum es eine Freigabe brauchte","change.would_wait_for":"Warum es eine Freigabe bräuchte","change.diff":"Die genaue Änderung","change.added":"Neu","change.changed":"Geändert","change.removed":"Entfernt","change.approved_by":"Freigegeben von {name}","change.denied_by":"Abgelehnt von {name}","change.allowed_by":"Erlaubt durch die Regel „{name}“","change.due":"Geplant für {when}","status.applied":"Ausgeführt","status.needs_restart":"Neustart nötig","status.unchanged":"Unverändert","status.pending_approval":"Wartet","status.running":"Läuft","status.outcome_unknown":"Nicht bestätigt","status.failed":"Fehlgeschlagen","status.denied":"Abgelehnt","status.expired":"Abgelaufen","status.void":"Nicht ausgeführt","status.undone":"Rückgängig gemacht","status.ok":"Beantwortet","status.scheduled":"Geplant","status.cancelled":"Abgesagt","chart.title":"Die letzten 24 Stunden","chart.calls":"Aufrufe","chart.latency":"Mittlere Dauer","timeline.changes":"Alle Änderungen","timeline.calls":"Jeder Aufruf","timeline.show":"Anzeigen","timeline.who":"Wer","timeline.status":"Status","timeline.search":"Suchen","timeline.none":"Noch nichts. Was deine Assistenten tun, erscheint hier.","timeline.newer":"Neuere","timeline.older":"Ältere","timeline.undo":"Rückgängig","timeline.undo_title":"Diese Änderung rückgängig machen?","timeline.edits":"Nur Bearbeitungen","timeline.change":"Details","timeline.when":"Wann","timeline.from":"Erster Tag","timeline.to":"Letzter Tag","timeline.clear":"Filter löschen","timeline.no_match":"Nichts passt zu diesen Filtern.","timeline.decide":"Anfrage prüfen","timeline.see_undone":"Rückgängig Gemachtes ansehen","timeline.see_undo":"Rücknahme ansehen","timeline.undo_since":"Ab hier rückgängig","timeline.undo_since_all":"Die Bearbeitungen aller Assistenten ab hier rückgängig machen?","timeline.undo_since_by":"Die Bearbeitungen von {name} ab hier rückgängig machen?","health.title":"Befunde","health.about":"Was in deinem Zuhause defekt, veraltet oder ungenutzt ist. Jede Korrektur siehst du vorher und kannst sie rückgängig machen.","health.none":"Nichts braucht deine Aufmerksamkeit.","health.again":"Erneut prüfen","health.fix":"Korrektur ansehen","health.apply":"Anwenden","health.also":"Auch: {others}","health.tidiness":"Auch nach Unordnung suchen","health.schedule":"Geplante Prüfung","health.schedule_about":"Prüfen und unter Reparaturen melden","health.never":"Nie","health.every":"Alle {hours} Stunden","health.checked":"Geprüft: {when} · Befunde: {count}","health.not_checked":"Das Zuhause wurde nicht geprüft.","health.also_count":"Auch in {count} weiteren","health.partial":"Die Korrektur behebt {mends} von {of}. Der Rest bleibt hier aufgeführt.","health.put_aside":"Zurückstellen","health.bring_back":"Zurückholen","health.aside":"Zurückgestellt","health.aside_count":"Zurückgestellt ({count})","health.unmatched":"Grenzen, die auf nichts zutreffen","health.unmatched_about":"Was sie benannten, gibt es nicht mehr, daher wirken sie nicht. Wähle erneut, was du meintest, oder entferne sie.","health.checking":"Dein Zuhause wird geprüft …","health.near":"Vielleicht war gemeint: {names}","health.habits":"Automationen aus Gewohnheiten vorschlagen","health.habits_about":"Sieht einmal am Tag die letzten zwei Wochen durch.","health.preview":"Automation ansehen","health.create":"Automation erstellen","severity.error":"Fehler","severity.warning":"Warnung","severity.info":"Hinweis","tools.catalog":"Größe des Katalogs","tools.about":"Ein Modell liest den Katalog in jedem Gespräch. Die kompakte Liste enthält nur angeheftete Werkzeuge und eine Suche für den Rest.","tools.full":"Vollständig","tools.compact":"Kompakt","tools.reading":"Lesende Werkzeuge","tools.writing":"Handelnde Werkzeuge","tools.enabled":"Aktiv","tools.pinned":"Angeheftet","tools.voice":"Sprache","tools.ask":"Nachfragen","tools.also":"Das gilt auch, wenn diese dasselbe tun: {names}","tools.overridden":"Es wird nicht immer gefragt. Diese Regeln kommen zuerst und erlauben, worauf sie zutreffen: {names}","sources.title":"Werkzeuge anderer Integrationen","sources.none":"Nicht angeboten","sources.read":"Nur lesende","sources.control":"Alle; handelnde warten auf dich","sources.harmless":"Als nur lesend behandeln","sources.empty":"Keine andere Integration bietet Werkzeuge an.","sources.trust":"Auch anbieten, wenn Entitäten verborgen sind","sources.trust_about":"Ihre Werkzeuge wissen nichts vom Verbergen. Eine Antwort, die eine verborgene Entität nennt, wird zurückgehalten, aber ein Mittelwert oder eine Beschreibung könnte sie verraten.","policy.protected":"Geschützte Entitäten","policy.protected_about":"Was eine davon erreicht, wartet auf dich. Schlösser, Alarmanlagen, Sirenen, Ventile und Tore sind bereits geschützt.","policy.protected_now":"Derzeit geschützt: {count}","outside.title":"Aufrufe nach außen","outside.about":"Home Assistant sieht nicht, was diese bewirken. Deine eigenen Automationen führen sie ohne Rückfrage aus, sofern sie nichts öffnen. Markiere die, die eine Tür, ein Tor oder eine Alarmanlage bedienen.","outside.mark":"Markieren, was etwas öffnet ({count})","outside.opens":"{name} öffnet etwas","outside.allow":"Assistenten einen Dienst selbst aufrufen lassen","outside.allow_about":"Ein Aufruf, der markiert ist oder wie ein Öffnen aussieht, wartet weiterhin auf dich.","outside.none":"Deine Automationen und Skripte haben keine.","outside.used_by":"Verwendet von {names}","outside.many":"{name}: {count} Aufrufe, {marked} markiert","policy.hidden":"Verborgene Entitäten","policy.hidden_about":"Diese existieren für keinen Assistenten. Für einen einzelnen Client bearbeite diesen.","policy.allow":"Nur bestimmte zeigen","policy.allow_about":"Wählst du hier etwas, ist alles andere verborgen.","policy.exposed_only":"Nur für Assist Freigegebenes zeigen","policy.suggested":"Vorschläge","policy.rules":"Regeln","policy.rules_about":"Die erste passende Regel entscheidet, noch vor den Vorgaben.","policy.no_rules":"Keine Regeln. Es gelten die Vorgaben.","policy.protected_none":"In diesem Zuhause ist noch nichts geschützt.","policy.protect_more":"Mehr schützen","policy.unlisted":"In Suchen und Listen ausgelassen","policy.unlisted_about":"Assistenten können sie weiterhin mit Namen lesen und bedienen. Nutze das gegen Unordnung, und das Verbergen für Privates.","policy.unlist_diagnostic":"Diagnose-Entitäten","policy.unlist_config":"Konfigurations-Entitäten","policy.unlist_hidden":"Entitäten, die in Home Assistant ausgeblendet sind","match.entities":"Entitäten","match.areas":"Bereiche","match.labels":"Labels","match.categories":"Kategorien","match.clients":"Clients","match.tools":"Werkzeuge","match.services":"Aktionen","match.kinds":"Objektarten","decision.allow":"Erlauben","decision.ask":"Fragen","decision.deny":"Ablehnen","rule.title":"Regel","rule.add":"Regel hinzufügen","rule.numbered":"Regel {number}","rule.raise":"{name} nach oben","rule.decision":"Entscheidung","rule.about":"Alle ausgefüllten Felder müssen passen. Bei Entitäten, Aktionen und Werkzeugen ist * ein Platzhalter.","rule.everything":"Alles","rule.exact":"Genau eine Änderung","rule.too_wide":"Das erlaubt alles ohne Nachfrage, auch das Öffnen von Türen.","rule.argument":"Einen Wert der Anfrage prüfen","rule.path":"Pfad, etwa data.temperature","rule.equals":"Gleich","rule.contains":"Enthält","rule.above":"Über","rule.below":"Unter","rule.not_saved":"Die Regel wurde nicht gespeichert.","rule.remove_about":"Was sie entschieden hat, entscheiden dann die anderen Regeln und die Vorgaben.","rule.unmatched":"Nennt etwas, das es nicht mehr gibt","trial.title":"Was wäre, wenn…","trial.client":"Client","trial.tool":"Werkzeug","trial.arguments":"Argumente, als YAML oder JSON","trial.about":"Dies ist ein Probelauf. Es wird nichts ausgeführt.","trial.run":"Ausprobieren","trial.allow":"Es würde ausgeführt.","trial.ask":"Es würde auf deine Freigabe warten.","trial.not_tried":"Es wurde nicht ausprobiert.","settings.safety":"Sicherheit","settings.read_only":"Nur lesen","settings.read_only_about":"Kein Client kann etwas steuern oder ändern.","settings.ask_always":"Vor jeder Änderung fragen","settings.ask_always_about":"Jeder Befehl und jede Änderung wartet auf einen Administrator.","settings.phones":"Handys benachrichtigen","settings.phones_about":"Wartet eine Änderung, erhalten sie einen Link, aber keine Details.","settings.no_phones":"Installiere die Home-Assistant-App auf einem Handy, dann erscheint es hier.","settings.network":"Netzwerk","settings.local_only":"Nur lokales Netz","settings.local_only_about":"Lehnt Anfragen aus dem Internet und über Nabu Casa ab.","settings.lan_enabled":"Zusätzlich auf einem LAN-Port lauschen","settings.lan_enabled_about":"Reines HTTP fürs lokale Netz, ohne den Webserver von Home Assistant.","settings.lan_port":"LAN-Port","settings.agents":"Konversationsagenten","settings.llm_api":"Werkzeuge für Konversationsagenten anbieten","settings.llm_api_about":"Ergänzt MCP Steward unter „Home Assistant steuern“ in den Einstellungen eines Agenten.","settings.llm_republish":"Über den MCP-Server von Home Assistant anbieten","settings.llm_republish_about":"Jeder mit einem Home-Assistant-Token kann sie dann nutzen.","settings.speakers":"Was andere Benutzer und Sprachsatelliten dürfen","settings.exposed":"Nur für Assist Freigegebenes","settings.storage":"Verlauf und Dateien","settings.retention_days":"Verlauf aufbewahren (Tage)","settings.git_commits":"Jede Änderung in Git committen","settings.git_commits_about":"Wenn dein Konfigurationsordner ein Git-Repository ist.","settings.file_roots":"Weitere freigegebene Ordner","settings.file_roots_about":"Innerhalb des Konfigurationsordners, etwa esphome.","settings.screenshots":"Dashboard-Screenshots","settings.screenshot_url_about":"Ein Dienst, der wie die App Puppet arbeitet. Leer lassen, um diese App zu nutzen.","settings.guidance":"Anweisungen und Notizen","settings.instructions":"Deine Anweisungen","settings.instructions_about":"Jeder Assistent erhält sie beim Verbinden. Sie leiten ihn an; bindend ist nur die Richtlinie.","settings.lan_host":"Adresse, auf der gelauscht wird","settings.lan_host_about":"Eine der eigenen Adressen dieses Rechners.","settings.lan_host_any":"Alle Adressen","settings.lan_port_about":"Einer, den kein anderes Programm verwendet.","settings.retention_days_about":"Ältere Änderungen werden vergessen und lassen sich nicht mehr rückgängig machen.","settings.screenshot_url":"URL des Dienstes","settings.git_history":"Assistenten den Git-Verlauf lesen lassen","settings.git_history_about":"Auch die noch nicht committeten Bearbeitungen. Wer jede Änderung committet, hat das schon.","notes.title":"Notizen","notes.about":"Was sich die Assistenten über dein Zuhause merken. Auch sie können Notizen schreiben.","notes.note":"Notiz","notes.new":"Neue Notiz","notes.conflict":"Sie wurde anderswo geändert, während du getippt hast.","failure.offline":"Es besteht keine Verbindung zu Home Assistant.","failure.unanswered":"Die Verbindung brach ab, bevor Home Assistant geantwortet hat. Vielleicht wurde das nicht gespeichert. Sobald sie wieder steht, kannst du es gefahrlos erneut versuchen.","failure.starting":"MCP Steward läuft noch nicht.","failure.unexpected":"Etwas Unerwartetes ist schiefgegangen. Das Protokoll von Home Assistant sagt vielleicht mehr.","text.now":"Dort steht jetzt: „{value}“","text.discard":"Meine Änderung verwerfen","text.keep_mine":"Meine speichern","chips.count":"Umfasst {count}","chips.not_added":"Nicht hinzugefügt","chips.not_added_item":"„{name}“ wurde nicht hinzugefügt.","chips.unclear":"Wähle aus der Liste, was du meinst.","chips.unknown":"Nichts heißt so.","chips.unmatched":"Trifft auf nichts zu","welcome.about":"Prüfe vor dem Start, was in diesem Zuhause auf deine Freigabe wartet. Du kannst es später unter Richtlinie ändern.","welcome.finish":"Prüfung abschließen","welcome.open":"Prüfe, was in deinem Zuhause geschützt ist","route.webhook":"Geheime URL","route.bearer":"Schlüssel oder OAuth-Token","route.oauth":"OAuth-Anmeldung","route.lan":"LAN-Port","outcome.applied":"Es wurde ausgeführt.","outcome.needs_restart":"Es wurde gespeichert und wirkt nach dem Neustart von Home Assistant.","outcome.unchanged":"Nichts musste sich ändern.","outcome.pending_approval":"Es wartet auf Freigabe.","outcome.running":"Es wird ausgeführt …","outcome.outcome_unknown":"Bitte prüfe das Ergebnis.","outcome.failed":"Es ist fehlgeschlagen.","outcome.denied":"Es wurde abgelehnt, und nichts wurde getan.","outcome.expired":"Es ist abgelaufen, und nichts wurde getan.","outcome.void":"Es wurde nicht ausgeführt.","outcome.undone":"Es wurde ausgeführt und später rückgängig gemacht.","outcome.scheduled":"Es wird zur geplanten Zeit ausgeführt.","outcome.cancelled":"Es wurde abgesagt und wird nicht ausgeführt.","call.ok":"Beantwortet","call.denied":"Abgewiesen","call.invalid":"Ungültig","call.not_found":"Nicht gefunden","call.ambiguous":"Mehrdeutig","call.conflict":"Veraltet","call.limit":"Über dem Limit","call.unavailable":"Nicht verfügbar","call.failed":"Fehlgeschlagen","call.internal":"Unerwarteter Fehler","scheduled.title":"Geplante Aufrufe","scheduled.cancel":"Diesen Aufruf absagen","scheduled.not_cancelled":"Es wurde nicht abgesagt.","when.any":"Jederzeit","when.today":"Heute","when.yesterday":"Gestern","when.week":"Letzte 7 Tage","when.month":"Letzte 30 Tage","when.dates":"Daten wählen","limit.protected":"Geschützte Entitäten","limit.hide":"Verborgene Entitäten","limit.allow":"Gezeigte Entitäten","limit.rule":"In einer Regel","limit.client_hide":"Vor einem Client verborgen","limit.client_allow":"Einem Client gezeigt","limit.llm_profiles":"Benutzer und Sprachsatelliten","limit.phones":"Zu benachrichtigende Telefone","limit.disabled_tools":"Ausgeschaltete Werkzeuge","limit.pinned_tools":"Angeheftete Werkzeuge","limit.voiceless_tools":"Für Sprache gesperrte Werkzeuge","limit.marked_openings":"Markierte Aufrufe nach außen","limit.unlisted":"In Suchen und Listen ausgelassen","scenarios.title":"Szenarien","scenarios.about":"Tests deines Zuhauses, die Assistenten gespeichert haben. Eine Bearbeitung, die einen scheitern ließe, wird abgewiesen.","scenarios.none":"Noch keine. Bitte einen Assistenten, eines zu speichern.","scenarios.passes":"Bestanden","scenarios.fails":"Gescheitert","scenarios.never":"Noch nicht ausgeführt","scenarios.stale":"Das Zuhause wurde seitdem bearbeitet","scenarios.run":"Ausführen","scenarios.run_all":"Alle ausführen","scenarios.not_run":"Es wurde nicht ausgeführt.","scenarios.details":"Was geprüft wurde und was geschah","scenarios.input":"Vom Szenario vorgegeben","scenarios.locked":"Gesperrt","scenarios.locked_about":"Ein gesperrtes Szenario zu ändern oder zu löschen wartet auf deine Freigabe."};var Lt={translation_notice:"",add:"Add",all:"All",cancel:"Cancel",close:"Close",copied:"Copied {name}",copy:"Copy {name}",edit_item:"Edit {name}",expires:"Expires {when}",loading:"Loading…",menu:"Sidebar",more:"Show more",name:"Name",read_only_now:"Read-only is on: no assistant can control or change anything.",remove_item:"Remove {name}",save:"Save",saved:"Saved",type_to_add:"Type to add",done:"Done",expired:"Expired {when}",more_count:"{count} more",not_done:"That was not done.",not_saved:"That was not saved.",not_saved_item:"Your change to “{name}” was not saved.",not_saved_yet:"Not saved yet",remove:"Remove",technical:"Technical details",try_again:"Try again",working:"Waiting for Home Assistant…","tab.connect":"Connect","tab.approvals":"Approvals","tab.timeline":"Timeline","tab.health":"Health","tab.tools":"Tools","tab.policy":"Policy","tab.settings":"Settings","profile.read":"Read","profile.read_about":"Looks at states, history and configuration.","profile.control":"Control","profile.control_about":"Also operates devices. Locks, alarms and garage doors wait for you.","profile.build":"Build","profile.build_about":"Also operates devices and edits the configuration. What is risky waits for you.","auth.webhook":"Secret URL","auth.webhook_about":"Works with every app.","auth.key":"Bearer key","auth.key_about":"Keeps the secret out of the URL, for apps that can send a header.","auth.oauth":"OAuth","auth.oauth_about":"For apps that ask for a client ID and secret.","client.title":"Clients","client.add":"Add client","client.none":"No clients yet. Add one for each app that you use.","client.profile":"Profile","client.auth":"Connects with","client.redirects":"Redirect URIs","client.redirects_about":"As the app shows them, with spaces between.","client.expires":"Expires (optional)","client.compact":"Compact tool list","client.compact_about":"For small models: the pinned tools, and a search for the rest.","client.cameras":"Cameras","client.cameras_about":"May see camera pictures and screenshots.","client.code":"Code mode","client.code_about":"May run sandboxed Python that calls its other tools. Installs a 20 MB package.","client.seen":"Last seen {when}","client.never_seen":"Not seen yet","client.set_up":"Set up","client.rotate":"Replace secret","client.rotate_about":"{name} is cut off at once, until you set it up again.","client.revoke":"Revoke","client.revoke_about":"{name} loses its access for good. Its changes stay in the timeline.","client.self_service":"An app can also sign in by itself, and ask you for access.","client.use_oauth":"Use OAuth","place.cloud":"Nabu Casa","place.external":"Internet","place.local":"Local network","place.lan":"LAN port","place.browser":"As in this browser","setup.title":"Set up {name}","setup.app":"App","setup.other":"Another app","setup.address":"Address","setup.client_id":"Client ID","setup.client_secret":"Client secret","setup.once":"Copy the secret now. It is not shown again.","setup.needs_public":"{app} connects from the internet, so it needs a public HTTPS address. This is not one.","setup.needs_https":"Many apps refuse to sign in over plain HTTP. Choose an HTTPS address, or add a client with a secret URL or a key.","setup.no_key":"For {app}, use a secret URL or OAuth instead of a key.","setup.about_webhook":"Treat this URL like a password. It needs no sign-in: if the app shows Home Assistant's login, cancel it.","setup.about_key":"The app sends the key as a bearer token. If you have lost it, edit the client and replace its secret.","setup.about_oauth":"When the app signs in, it opens this panel, where you choose its profile.","setup.choose":"Choose your app…","setup.choose_about":"Choose your app to see its steps. Most apps need only this URL.","steps.claude":"In Claude, open Customize → Connectors, add a custom connector and paste the URL. It then works on the web, the desktop and the phone.","steps.desktop":"To stay on your own network, add this to {file} and restart the app. It runs the mcp-remote bridge, which needs Node.js.","steps.chatgpt":"In ChatGPT's settings, turn on developer mode and create an app with this URL. For a secret URL, choose no authentication.","steps.terminal":"Run this in a terminal.","steps.file":"Add this to {file}.","steps.vscode":"Run “MCP: Open User Configuration” from the command palette, and add this.","steps.gemini":"Run this in a terminal. Gemini CLI connects only when you start it in a folder that you have told it to trust.","steps.opencode":"Add this to {file}. If an older OpenCode refuses it, leave out the “servers” level.","steps.openwebui":"As an admin, open Settings → Integrations, add an MCP connector and paste the URL. For a secret URL, set Auth to None.","steps.any":"Add a remote MCP server with this URL. The transport is Streamable HTTP.","check.title":"Connection check","check.about":"This reads your settings and sends no request, so it cannot see a firewall or a tunnel's own login.","check.fine":"Nothing in your settings stands in a client's way.","check.no_external_url":"There is no internet address, so Claude and ChatGPT cannot connect. Apps on your own network can. Turn on Nabu Casa's remote access, or set an address under Settings → System → Network.","check.private_host":"Your internet address is a private one, which Claude and ChatGPT cannot reach.","check.port":"Your internet address has a port. Hosted apps often reach only port 443: forward that one, or use a tunnel.","check.plain_http":"Your internet address uses plain HTTP. Hosted apps refuse it, and secrets would travel unencrypted. Use HTTPS.","check.proxy_untrusted":"A proxy seems to serve this address, but Home Assistant trusts none. Its requests get a 400, or pass as local. In the HTTP settings, turn on X-Forwarded-For and add the proxy as trusted.","check.proxy_refused":"In the last hour, Home Assistant refused a request for its proxy headers. Check the trusted proxies in the HTTP settings.","check.local_only":"“Local network only” is on, so requests from the internet are refused.","requests.title":"Recent requests","requests.none":"None since Home Assistant started. If an app has tried, it did not get this far.","requests.unknown":"Unknown caller","requests.forwarded":"through a proxy","authorize.title":"Let “{name}” into your home?","authorize.redirect":"Access goes to:","authorize.document":"The name comes from the app's own website.","authorize.preset":"This client was added in this panel.","authorize.registration":"The app chose this name itself, and nobody has checked it.","authorize.caution":"Allow it only if you started this sign-in just now.","authorize.allow":"Allow","authorize.client":"Sign in as","authorize.new":"A new client","authorize.same_about":"It keeps this client's rules, hidden entities and expiry.","authorize.new_about":"None of the limits that you set for its earlier client will apply.","authorize.expired":"The access of {name} ended on {when}. To renew it, set a new expiry, or leave that empty for none.","authorize.raised":"This is more than {name} has now. Its earlier sign-ins will end, so that they do not gain it too.","authorize.renew":"Renew and allow","approvals.asks":"{name} asks","approvals.approve":"Approve","approvals.deny":"Deny","approvals.always":"Always allow","approvals.always_about":"“Always” covers only this exact change from this client.","approvals.none":"Nothing is waiting","approvals.none_about":"When an assistant wants to unlock a door or do something that cannot be undone, it asks here first.","approvals.all":"All waiting changes","approvals.always_saved":"From now on it is allowed without asking","approvals.always_not_saved":"“Always allow” was not saved, so it will ask again","approvals.simulating":"Trying it on last week…","change.reason":"The reason that {name} gave","change.waits_for":"Why it needs your approval","change.refused_for":"What is refused","change.route":"Through {route}","change.arguments":"The exact request","change.unchanged":"Nothing would change.","change.waited_for":"Why it needed approval","change.would_wait_for":"Why it would need approval","change.diff":"The exact change","change.added":"Added","change.changed":"Changed","change.removed":"Removed","change.approved_by":"Approved by {name}","change.denied_by":"Denied by {name}","change.allowed_by":"Allowed by the rule “{name}”","change.due":"Scheduled for {when}","status.applied":"Applied","status.needs_restart":"Needs a restart","status.unchanged":"Unchanged","status.pending_approval":"Waiting","status.running":"Running","status.outcome_unknown":"Not confirmed","status.failed":"Failed","status.denied":"Denied","status.expired":"Expired","status.void":"Not carried out","status.undone":"Undone","status.ok":"Answered","status.scheduled":"Scheduled","status.cancelled":"Cancelled","chart.title":"The last 24 hours","chart.calls":"Calls","chart.latency":"Mean time","timeline.changes":"All changes","timeline.calls":"Every call","timeline.show":"Show","timeline.who":"Who","timeline.status":"Status","timeline.search":"Search","timeline.none":"Nothing yet. What your assistants do will be listed here.","timeline.newer":"Newer","timeline.older":"Older","timeline.undo":"Undo","timeline.undo_title":"Undo this change?","timeline.edits":"Edits only","timeline.change":"Details","timeline.when":"When","timeline.from":"First day","timeline.to":"Last day","timeline.clear":"Clear filters","timeline.no_match":"Nothing matches these filters.","timeline.decide":"Review the request","timeline.see_undone":"See what it undid","timeline.see_undo":"See the undo","timeline.undo_since":"Undo from here on","timeline.undo_since_all":"Undo every assistant's edits from here on?","timeline.undo_since_by":"Undo the edits of {name} from here on?","health.title":"Findings","health.about":"What is broken, stale or unused in your home. You see each fix before it is applied, and can undo it.","health.none":"Nothing needs your attention.","health.again":"Check again","health.fix":"Preview fix","health.apply":"Apply","health.also":"Also: {others}","health.tidiness":"Also look for clutter","health.schedule":"Scheduled check","health.schedule_about":"Check, and report under Repairs","health.never":"Never","health.every":"Every {hours} hours","health.checked":"Checked {when} · Findings: {count}","health.not_checked":"The home was not checked.","health.also_count":"Also in {count} others","health.partial":"The fix mends {mends} of {of}. The rest stays listed here.","health.put_aside":"Put aside","health.bring_back":"Bring back","health.aside":"Put aside","health.aside_count":"Put aside ({count})","health.unmatched":"Limits that match nothing","health.unmatched_about":"What these named is gone, so they have no effect. Pick what you meant again, or remove them.","health.checking":"Checking your home…","health.near":"Perhaps this was meant: {names}","health.habits":"Suggest automations from habits","health.habits_about":"Looks at the last two weeks once a day.","health.preview":"Preview automation","health.create":"Create automation","severity.error":"Error","severity.warning":"Warning","severity.info":"Hint","tools.catalog":"Size of the catalog","tools.about":"A model reads the catalog in every conversation. The compact list has only the pinned tools, and a search for the rest.","tools.full":"Full","tools.compact":"Compact","tools.reading":"Tools that read","tools.writing":"Tools that act","tools.enabled":"Enabled","tools.pinned":"Pinned","tools.voice":"Voice","tools.ask":"Always ask","tools.also":"This also holds when these do the same: {names}","tools.overridden":"It does not always ask. These rules come first, and allow what they match: {names}","sources.title":"Tools of other integrations","sources.none":"Not offered","sources.read":"Only those that read","sources.control":"All; those that act wait for you","sources.harmless":"Treat as reading only","sources.empty":"No other integration offers tools.","sources.trust":"Offer it while entities are hidden","sources.trust_about":"Its tools know nothing of hiding. An answer that names a hidden entity is withheld, but an average or a description could still tell of one.","policy.protected":"Protected entities","policy.protected_about":"Whatever reaches one of these waits for you. Locks, alarms, sirens, valves, gates and garage doors are protected already.","policy.protected_now":"Protected now: {count}","outside.title":"Outside calls","outside.about":"Home Assistant cannot see what these do. Your own automations make them without a question, unless they open something. Mark those that work a door, a gate or an alarm.","outside.mark":"Mark what opens something ({count})","outside.opens":"{name} opens something","outside.allow":"Let assistants call a service themselves","outside.allow_about":"A call that is marked, or that looks like an opening, still waits for you.","outside.none":"Your automations and scripts make none.","outside.used_by":"Used by {names}","outside.many":"{name}: {count} calls, {marked} marked","policy.hidden":"Hidden entities","policy.hidden_about":"These do not exist for any assistant. To hide some from one client, edit that client.","policy.allow":"Show only some","policy.allow_about":"If you pick anything here, all else is hidden.","policy.exposed_only":"Show only what is exposed to Assist","policy.suggested":"Suggestions","policy.rules":"Rules","policy.rules_about":"The first rule that matches decides, before the defaults do.","policy.no_rules":"No rules. The defaults decide.","policy.protected_none":"Nothing in this home is protected yet.","policy.protect_more":"Protect more","policy.unlisted":"Left out of searches and lists","policy.unlisted_about":"Assistants can still read and operate these by name. Use this for clutter, and hiding for privacy.","policy.unlist_diagnostic":"Diagnostic entities","policy.unlist_config":"Configuration entities","policy.unlist_hidden":"Entities that are hidden in Home Assistant","match.entities":"Entities","match.areas":"Areas","match.labels":"Labels","match.categories":"Categories","match.clients":"Clients","match.tools":"Tools","match.services":"Actions","match.kinds":"Kinds of object","decision.allow":"Allow","decision.ask":"Ask","decision.deny":"Deny","rule.title":"Rule","rule.add":"Add rule","rule.numbered":"Rule {number}","rule.raise":"Move {name} up","rule.decision":"Decision","rule.about":"All the fields that you fill must match. In entities, actions and tools, * is a wildcard.","rule.everything":"Everything","rule.exact":"One exact change","rule.too_wide":"This allows everything, even unlocking doors, without asking.","rule.argument":"Test a value in the request","rule.path":"Path, such as data.temperature","rule.equals":"Equals","rule.contains":"Contains","rule.above":"Above","rule.below":"Below","rule.not_saved":"The rule was not saved.","rule.remove_about":"What it decided is then left to the other rules and the defaults.","rule.unmatched":"Names something that is gone","trial.title":"What would happen if…","trial.client":"Client","trial.tool":"Tool","trial.arguments":"Arguments, in YAML or JSON","trial.about":"This is a dry run. Nothing is done.","trial.run":"Try it","trial.allow":"It would go ahead.","trial.ask":"It would wait for your approval.","trial.not_tried":"It was not tried.","settings.safety":"Safety","settings.read_only":"Read-only","settings.read_only_about":"No client can control or change anything.","settings.ask_always":"Ask before every change","settings.ask_always_about":"Every call and edit waits for an administrator.","settings.phones":"Phones to notify","settings.phones_about":"They get a link when a change waits, and nothing about the change.","settings.no_phones":"Install the Home Assistant app on a phone, and it will appear here.","settings.network":"Network","settings.local_only":"Local network only","settings.local_only_about":"Refuses requests from the internet and through Nabu Casa.","settings.lan_enabled":"Also listen on a LAN port","settings.lan_enabled_about":"Plain HTTP for the local network, served without Home Assistant's web server.","settings.lan_port":"LAN port","settings.agents":"Conversation agents","settings.llm_api":"Offer the tools to conversation agents","settings.llm_api_about":"Adds MCP Steward to the choices under Control Home Assistant in an agent's settings.","settings.llm_republish":"Offer them through Home Assistant's own MCP server","settings.llm_republish_about":"Anyone who holds a Home Assistant token can then use them.","settings.speakers":"What other users and voice satellites may do","settings.exposed":"Only what is exposed to Assist","settings.storage":"History and files","settings.retention_days":"Days to keep the timeline","settings.git_commits":"Commit each change to git","settings.git_commits_about":"If your configuration folder is a git repository.","settings.file_roots":"More folders to open","settings.file_roots_about":"Inside the configuration folder, such as esphome.","settings.screenshots":"Dashboard screenshots","settings.screenshot_url_about":"A service that works like the Puppet app. Leave it empty to use that app.","settings.guidance":"Instructions and notes","settings.instructions":"Your instructions","settings.instructions_about":"Every assistant is given these when it connects. They guide it; only the policy binds it.","settings.lan_host":"Address to listen on","settings.lan_host_about":"One of this machine's own addresses.","settings.lan_host_any":"All addresses","settings.lan_port_about":"One that no other program uses.","settings.retention_days_about":"Older changes are forgotten, and can no longer be undone.","settings.screenshot_url":"URL of the service","settings.git_history":"Let assistants read the git history","settings.git_history_about":"Also the edits that are not committed yet. Committing each change includes this.","notes.title":"Notes","notes.about":"What the assistants remember about your home. They can write these too.","notes.note":"Note","notes.new":"New note","notes.conflict":"It was changed somewhere else while you were typing.","failure.offline":"There is no connection to Home Assistant.","failure.unanswered":"The connection was lost before Home Assistant answered, so this may not have been saved. You can safely try again once it is back.","failure.starting":"MCP Steward is not running yet.","failure.unexpected":"Something unexpected went wrong. Home Assistant's log may say more.","text.now":"It now reads: “{value}”","text.discard":"Discard my change","text.keep_mine":"Save mine","chips.count":"Covers {count}","chips.not_added":"Not added","chips.not_added_item":"“{name}” was not added.","chips.unclear":"Pick the one that you mean from the list.","chips.unknown":"Nothing has that name.","chips.unmatched":"Matches nothing","welcome.about":"Before you start, check what waits for your approval in this home. You can change it later under Policy.","welcome.finish":"Finish the review","welcome.open":"Review what is protected in your home","route.webhook":"Secret URL","route.bearer":"Key or OAuth token","route.oauth":"OAuth sign-in","route.lan":"LAN port","outcome.applied":"It was done.","outcome.needs_restart":"It was saved, and takes effect when Home Assistant restarts.","outcome.unchanged":"Nothing had to change.","outcome.pending_approval":"It waits for approval.","outcome.running":"It is being done…","outcome.outcome_unknown":"Please check the result.","outcome.failed":"It failed.","outcome.denied":"It was denied, and nothing was done.","outcome.expired":"It expired, and nothing was done.","outcome.void":"It was not carried out.","outcome.undone":"It was done, and undone later.","outcome.scheduled":"It will be done at its time.","outcome.cancelled":"It was cancelled, and will not be done.","call.ok":"Answered","call.denied":"Refused","call.invalid":"Not valid","call.not_found":"Not found","call.ambiguous":"Unclear","call.conflict":"Out of date","call.limit":"Over a limit","call.unavailable":"Unavailable","call.failed":"Failed","call.internal":"Unexpected error","scheduled.title":"Scheduled calls","scheduled.cancel":"Cancel this call","scheduled.not_cancelled":"It was not cancelled.","when.any":"Any time","when.today":"Today","when.yesterday":"Yesterday","when.week":"Last 7 days","when.month":"Last 30 days","when.dates":"Pick dates","limit.protected":"Protected entities","limit.hide":"Hidden entities","limit.allow":"Shown entities","limit.rule":"In a rule","limit.client_hide":"Hidden from a client","limit.client_allow":"Shown to a client","limit.llm_profiles":"Users and voice satellites","limit.phones":"Phones to notify","limit.disabled_tools":"Tools that are off","limit.pinned_tools":"Pinned tools","limit.voiceless_tools":"Tools withheld from voice","limit.marked_openings":"Marked outside calls","limit.unlisted":"Left out of searches and lists","scenarios.title":"Scenarios","scenarios.about":"Tests of your home that assistants have saved. An edit that would break one is refused.","scenarios.none":"None yet. Ask an assistant to save one.","scenarios.passes":"Passes","scenarios.fails":"Fails","scenarios.never":"Not run yet","scenarios.stale":"The home has been edited since","scenarios.run":"Run","scenarios.run_all":"Run all","scenarios.not_run":"It was not run.","scenarios.details":"What was checked, and what happened","scenarios.input":"Given by the scenario","scenarios.locked":"Locked","scenarios.locked_about":"Changing or deleting a locked scenario waits for your approval."};var as={translation_notice:"Estos textos se han traducido automáticamente. Se agradecen las correcciones.",add:"Añadir",all:"Todos",cancel:"Cancelar",close:"Cerrar",copied:"Copiado: {name}",copy:"Copiar {name}",edit_item:"Editar {name}",expires:"Caduca: {when}",loading:"Cargando…",menu:"Barra lateral",more:"Mostrar más",name:"Nombre",read_only_now:"Solo lectura: ningún asistente puede controlar ni cambiar nada.",remove_item:"Quitar {name}",save:"Guardar",saved:"Guardado",type_to_add:"Escribe para añadir",done:"Listo",expired:"Caducó: {when}",more_count:"{count} más",not_done:"No se ha hecho.",not_saved:"No se ha guardado.",not_saved_item:"Tu cambio en «{name}» no se ha guardado.",not_saved_yet:"Aún sin guardar",remove:"Quitar",technical:"Detalles técnicos",try_again:"Reintentar",working:"Esperando a Home Assistant…","tab.connect":"Conectar","tab.approvals":"Aprobaciones","tab.timeline":"Historial","tab.health":"Salud","tab.tools":"Herramientas","tab.policy":"Política","tab.settings":"Ajustes","profile.read":"Leer","profile.read_about":"Consulta estados, historial y configuración.","profile.control":"Controlar","profile.control_about":"También maneja dispositivos. Cerraduras, alarmas y garajes esperan tu aprobación.","profile.build":"Construir","profile.build_about":"También maneja dispositivos y edita la configuración. Lo arriesgado espera tu aprobación.","auth.webhook":"URL secreta","auth.webhook_about":"Funciona con cualquier app.","auth.key":"Clave Bearer","auth.key_about":"Deja el secreto fuera de la URL, para apps que envían cabeceras.","auth.oauth":"OAuth","auth.oauth_about":"Para apps que piden un ID y un secreto de cliente.","client.title":"Clientes","client.add":"Añadir cliente","client.none":"Aún no hay clientes. Añade uno por cada app.","client.profile":"Perfil","client.auth":"Se conecta con","client.redirects":"URI de redirección","client.redirects_about":"Tal como las muestra la app, separadas por espacios.","client.expires":"Caduca (opcional)","client.compact":"Lista compacta de herramientas","client.compact_about":"Para modelos pequeños: las herramientas fijadas y una búsqueda para el resto.","client.cameras":"Cámaras","client.cameras_about":"Puede ver imágenes de cámaras y capturas.","client.code":"Modo código","client.code_about":"Puede ejecutar Python aislado que llama a sus herramientas. Instala un paquete de 20 MB.","client.seen":"Visto {when}","client.never_seen":"Aún no visto","client.set_up":"Configurar","client.rotate":"Cambiar secreto","client.rotate_about":"{name} se desconecta al instante, hasta que lo configures de nuevo.","client.revoke":"Revocar","client.revoke_about":"{name} pierde el acceso para siempre. Sus cambios siguen en el historial.","client.self_service":"Una app también puede iniciar sesión y pedirte acceso.","client.use_oauth":"Usar OAuth","place.cloud":"Nabu Casa","place.external":"Internet","place.local":"Red local","place.lan":"Puerto LAN","place.browser":"Como en este navegador","setup.title":"Configurar {name}","setup.app":"App","setup.other":"Otra app","setup.address":"Dirección","setup.client_id":"ID de cliente","setup.client_secret":"Secreto de cliente","setup.once":"Copia el secreto ahora. No se volverá a mostrar.","setup.needs_public":"{app} se conecta desde Internet y necesita una dirección HTTPS pública. Esta no lo es.","setup.needs_https":"Muchas apps se niegan a iniciar sesión por HTTP sin cifrar. Elige una dirección HTTPS, o añade un cliente con una URL secreta o una clave.","setup.no_key":"Para {app}, usa una URL secreta u OAuth en vez de una clave.","setup.about_webhook":"Trata esta URL como una contraseña. No requiere iniciar sesión: si la app muestra el acceso de Home Assistant, cancela.","setup.about_key":"La app envía la clave como token Bearer. Si la pierdes, edita el cliente y cambia su secreto.","setup.about_oauth":"Al iniciar sesión, la app abre este panel, donde eliges su perfil.","setup.choose":"Elige tu aplicación…","setup.choose_about":"Elige tu aplicación para ver sus pasos. La mayoría solo necesita esta URL.","steps.claude":"En Claude, abre Personalizar → Conectores, añade un conector personalizado y pega la URL. Sirve para web, escritorio y móvil.","steps.desktop":"Para no salir de tu red, añade esto a {file} y reinicia la app. El puente mcp-remote necesita Node.js.","steps.chatgpt":"En los ajustes de ChatGPT, activa el modo desarrollador y crea una app con esta URL. Con una URL secreta, elige sin autenticación.","steps.terminal":"Ejecuta esto en un terminal.","steps.file":"Añade esto a {file}.","steps.vscode":"Ejecuta «MCP: Open User Configuration» en la paleta de comandos y añade esto.","steps.gemini":"Ejecuta esto en un terminal. Gemini CLI solo se conecta si lo inicias en una carpeta que hayas marcado como de confianza.","steps.opencode":"Añade esto a {file}. Si un OpenCode más antiguo lo rechaza, omite el nivel «servers».","steps.openwebui":"Como admin, abre Settings → Integrations, añade un conector MCP y pega la URL. Con una URL secreta, pon Auth en None.","steps.any":"Añade un servidor MCP remoto con esta URL. El transporte es Streamable HTTP.","check.title":"Comprobación de conexión","check.about":"Solo lee tus ajustes, sin enviar peticiones: no ve un cortafuegos ni el acceso propio de un túnel.","check.fine":"Nada en tus ajustes impide conectar a un cliente.","check.no_external_url":"No hay dirección de Internet, así que Claude y ChatGPT no pueden conectarse; las apps de tu red sí. Activa el acceso remoto de Nabu Casa o pon una dirección en Ajustes → Sistema → Red.","check.private_host":"Tu dirección de Internet es privada, y Claude y ChatGPT no la alcanzan.","check.port":"Tu dirección de Internet lleva un puerto. Las apps alojadas suelen llegar solo al 443: redirígelo o usa un túnel.","check.plain_http":"Tu dirección de Internet usa HTTP sin cifrar. Las apps alojadas la rechazan y los secretos viajarían en claro. Usa HTTPS.","check.proxy_untrusted":"Un proxy parece servir esta dirección, pero Home Assistant no confía en ninguno. Sus peticiones reciben un 400 o pasan por locales. Activa X-Forwarded-For en los ajustes HTTP y confía en el proxy.","check.proxy_refused":"En la última hora, Home Assistant rechazó una petición por sus cabeceras de proxy. Revisa los proxies de confianza en los ajustes HTTP.","check.local_only":"«Solo red local» está activado: se rechazan las peticiones de Internet.","requests.title":"Peticiones recientes","requests.none":"Ninguna desde que arrancó Home Assistant. Si una app lo intentó, no llegó hasta aquí.","requests.unknown":"Origen desconocido","requests.forwarded":"por un proxy","authorize.title":"¿Dar a «{name}» acceso a tu casa?","authorize.redirect":"El acceso se entrega a:","authorize.document":"El nombre procede del sitio web de la app.","authorize.preset":"Este cliente se añadió en este panel.","authorize.registration":"La app eligió este nombre y nadie lo ha verificado.","authorize.caution":"Permítelo solo si acabas de iniciar tú este acceso.","authorize.allow":"Permitir","authorize.client":"Iniciar sesión como","authorize.new":"Un cliente nuevo","authorize.same_about":"Conserva las reglas, las entidades ocultas y la caducidad de este cliente.","authorize.new_about":"No se aplicará ninguno de los límites que pusiste a su cliente anterior.","authorize.expired":"El acceso de {name} terminó el {when}. Para renovarlo, pon una nueva caducidad, o déjala vacía para que no caduque.","authorize.raised":"Es más de lo que {name} tiene ahora. Sus sesiones anteriores terminarán, para que no lo obtengan también.","authorize.renew":"Renovar y permitir","approvals.asks":"{name} solicita","approvals.approve":"Aprobar","approvals.deny":"Denegar","approvals.always":"Permitir siempre","approvals.always_about":"«Siempre» solo cubre este cambio exacto de este cliente.","approvals.none":"Nada pendiente","approvals.none_about":"Cuando un asistente quiere abrir una puerta o hacer algo irreversible, lo pide antes aquí.","approvals.all":"Todos los cambios pendientes","approvals.always_saved":"Desde ahora se permite sin preguntar","approvals.always_not_saved":"«Permitir siempre» no se ha guardado, así que volverá a preguntar","approvals.simulating":"Probándolo con la semana pasada…","change.reason":"El motivo que dio {name}","change.waits_for":"Por qué necesita tu aprobación","change.refused_for":"Qué se rechaza","change.route":"A través de {route}","change.arguments":"La petición exacta","change.unchanged":"No cambiaría nada.","change.waited_for":"Por qué necesitaba aprobación","change.would_wait_for":"Por qué necesitaría aprobación","change.diff":"El cambio exacto","change.added":"Añadido","change.changed":"Cambiado","change.removed":"Quitado","change.approved_by":"Aprobado por {name}","change.denied_by":"Denegado por {name}","change.allowed_by":"Permitido por la regla «{name}»","change.due":"Programado para {when}","status.applied":"Aplicado","status.needs_restart":"Requiere reiniciar","status.unchanged":"Sin cambios","status.pending_approval":"Pendiente","status.running":"En curso","status.outcome_unknown":"Sin confirmar","status.failed":"Fallido","status.denied":"Denegado","status.expired":"Caducado","status.void":"No ejecutado","status.undone":"Deshecho","status.ok":"Respondido","status.scheduled":"Programado","status.cancelled":"Cancelado","chart.title":"Últimas 24 horas","chart.calls":"Llamadas","chart.latency":"Tiempo medio","timeline.changes":"Todos los cambios","timeline.calls":"Cada llamada","timeline.show":"Mostrar","timeline.who":"Quién","timeline.status":"Estado","timeline.search":"Buscar","timeline.none":"Nada todavía. Aquí aparecerá lo que hagan tus asistentes.","timeline.newer":"Más recientes","timeline.older":"Más antiguos","timeline.undo":"Deshacer","timeline.undo_title":"¿Deshacer este cambio?","timeline.edits":"Solo ediciones","timeline.change":"Detalles","timeline.when":"Cuándo","timeline.from":"Primer día","timeline.to":"Último día","timeline.clear":"Quitar filtros","timeline.no_match":"Nada coincide con estos filtros.","timeline.decide":"Revisar la solicitud","timeline.see_undone":"Ver qué deshizo","timeline.see_undo":"Ver cómo se deshizo","timeline.undo_since":"Deshacer desde aquí","timeline.undo_since_all":"¿Deshacer las ediciones de todos los asistentes desde aquí?","timeline.undo_since_by":"¿Deshacer las ediciones de {name} desde aquí?","health.title":"Hallazgos","health.about":"Lo que está roto, obsoleto o sin uso en tu casa. Ves cada arreglo antes de aplicarlo y puedes deshacerlo.","health.none":"Nada necesita tu atención.","health.again":"Volver a comprobar","health.fix":"Ver arreglo","health.apply":"Aplicar","health.also":"También: {others}","health.tidiness":"Buscar también desorden","health.schedule":"Comprobación programada","health.schedule_about":"Comprobar y avisar en Reparaciones","health.never":"Nunca","health.every":"Cada {hours} horas","health.checked":"Comprobado: {when} · Hallazgos: {count}","health.not_checked":"La casa no se ha comprobado.","health.also_count":"También en otros {count}","health.partial":"La corrección arregla {mends} de {of}. El resto seguirá en esta lista.","health.put_aside":"Apartar","health.bring_back":"Recuperar","health.aside":"Apartado","health.aside_count":"Apartados ({count})","health.unmatched":"Límites que no coinciden con nada","health.unmatched_about":"Lo que nombraban ya no existe, así que no tienen efecto. Vuelve a elegir lo que querías, o quítalos.","health.checking":"Comprobando tu casa…","health.near":"Quizá se refería a: {names}","health.habits":"Sugerir automatizaciones según los hábitos","health.habits_about":"Revisa las dos últimas semanas una vez al día.","health.preview":"Ver la automatización","health.create":"Crear automatización","severity.error":"Error","severity.warning":"Aviso","severity.info":"Sugerencia","tools.catalog":"Tamaño del catálogo","tools.about":"Un modelo lee el catálogo en cada conversación. La lista compacta solo tiene las herramientas fijadas y una búsqueda para el resto.","tools.full":"Completo","tools.compact":"Compacto","tools.reading":"Herramientas de lectura","tools.writing":"Herramientas de acción","tools.enabled":"Activa","tools.pinned":"Fijada","tools.voice":"Voz","tools.ask":"Preguntar","tools.also":"También vale cuando estas hacen lo mismo: {names}","tools.overridden":"No siempre pregunta. Estas reglas van antes y permiten lo que coincide con ellas: {names}","sources.title":"Herramientas de otras integraciones","sources.none":"No se ofrecen","sources.read":"Solo las de lectura","sources.control":"Todas; las que actúan te esperan","sources.harmless":"Tratar como solo lectura","sources.empty":"Ninguna otra integración ofrece herramientas.","sources.trust":"Ofrecerla aunque haya entidades ocultas","sources.trust_about":"Sus herramientas no saben qué está oculto. Se retiene la respuesta que nombra una entidad oculta, pero una media o una descripción aún podría revelarla.","policy.protected":"Entidades protegidas","policy.protected_about":"Todo lo que las alcance espera tu aprobación. Cerraduras, alarmas, sirenas, válvulas, portones y garajes ya lo están.","policy.protected_now":"Protegidas ahora: {count}","outside.title":"Llamadas externas","outside.about":"Home Assistant no puede ver lo que hacen. Tus propias automatizaciones las hacen sin preguntar, salvo que abran algo. Marca las que accionan una puerta, un portón o una alarma.","outside.mark":"Marca lo que abre algo ({count})","outside.opens":"{name} abre algo","outside.allow":"Deja que los asistentes llamen a un servicio","outside.allow_about":"Una llamada marcada, o que parece una apertura, sigue esperándote.","outside.none":"Tus automatizaciones y scripts no hacen ninguna.","outside.used_by":"La usa {names}","outside.many":"{name}: {count} llamadas, {marked} marcadas","policy.hidden":"Entidades ocultas","policy.hidden_about":"No existen para ningún asistente. Para un solo cliente, edita ese cliente.","policy.allow":"Mostrar solo algunas","policy.allow_about":"Si eliges algo aquí, todo lo demás se oculta.","policy.exposed_only":"Mostrar solo lo expuesto a Assist","policy.suggested":"Sugerencias","policy.rules":"Reglas","policy.rules_about":"Decide la primera regla que coincide, antes que los valores por defecto.","policy.no_rules":"No hay reglas. Deciden los valores por defecto.","policy.protected_none":"Aún no hay nada protegido en esta casa.","policy.protect_more":"Proteger más","policy.unlisted":"Fuera de búsquedas y listas","policy.unlisted_about":"Los asistentes aún pueden leerlas y manejarlas por su nombre. Usa esto contra el desorden, y ocultar para la privacidad.","policy.unlist_diagnostic":"Entidades de diagnóstico","policy.unlist_config":"Entidades de configuración","policy.unlist_hidden":"Entidades ocultas en Home Assistant","match.entities":"Entidades","match.areas":"Áreas","match.labels":"Etiquetas","match.categories":"Categorías","match.clients":"Clientes","match.tools":"Herramientas","match.services":"Acciones","match.kinds":"Tipos de objeto","decision.allow":"Permitir","decision.ask":"Preguntar","decision.deny":"Denegar","rule.title":"Regla","rule.add":"Añadir regla","rule.numbered":"Regla {number}","rule.raise":"Subir {name}","rule.decision":"Decisión","rule.about":"Deben coincidir todos los campos que rellenes. En entidades, acciones y herramientas, * es un comodín.","rule.everything":"Todo","rule.exact":"Un cambio exacto","rule.too_wide":"Esto lo permite todo sin preguntar, incluso abrir puertas.","rule.argument":"Comprobar un valor de la petición","rule.path":"Ruta, como data.temperature","rule.equals":"Igual a","rule.contains":"Contiene","rule.above":"Mayor que","rule.below":"Menor que","rule.not_saved":"La regla no se ha guardado.","rule.remove_about":"Lo que decidía quedará en manos de las demás reglas y de los valores por defecto.","rule.unmatched":"Nombra algo que ya no existe","trial.title":"Qué pasaría si…","trial.client":"Cliente","trial.tool":"Herramienta","trial.arguments":"Argumentos, en YAML o JSON","trial.about":"Es una simulación. No se hace nada.","trial.run":"Probar","trial.allow":"Se ejecutaría.","trial.ask":"Esperaría tu aprobación.","trial.not_tried":"No se ha probado.","settings.safety":"Seguridad","settings.read_only":"Solo lectura","settings.read_only_about":"Ningún cliente puede controlar ni cambiar nada.","settings.ask_always":"Preguntar antes de cada cambio","settings.ask_always_about":"Cada orden y edición espera a un administrador.","settings.phones":"Móviles a los que avisar","settings.phones_about":"Reciben un enlace cuando un cambio espera, sin ningún detalle.","settings.no_phones":"Instala la app de Home Assistant en un móvil y aparecerá aquí.","settings.network":"Red","settings.local_only":"Solo red local","settings.local_only_about":"Rechaza peticiones de Internet y de Nabu Casa.","settings.lan_enabled":"Escuchar también en un puerto LAN","settings.lan_enabled_about":"HTTP sin cifrar para la red local, sin el servidor web de Home Assistant.","settings.lan_port":"Puerto LAN","settings.agents":"Agentes de conversación","settings.llm_api":"Ofrecer las herramientas a los agentes de conversación","settings.llm_api_about":"Añade MCP Steward a las opciones de «Controlar Home Assistant» en los ajustes de un agente.","settings.llm_republish":"Ofrecerlas por el servidor MCP de Home Assistant","settings.llm_republish_about":"Cualquiera con un token de Home Assistant podrá usarlas.","settings.speakers":"Qué pueden hacer otros usuarios y satélites de voz","settings.exposed":"Solo lo expuesto a Assist","settings.storage":"Historial y archivos","settings.retention_days":"Días que se guarda el historial","settings.git_commits":"Confirmar cada cambio en git","settings.git_commits_about":"Si tu carpeta de configuración es un repositorio git.","settings.file_roots":"Más carpetas accesibles","settings.file_roots_about":"Dentro de la carpeta de configuración, como esphome.","settings.screenshots":"Capturas de paneles","settings.screenshot_url_about":"Un servicio que funciona como la app Puppet. Déjalo vacío para usar esa app.","settings.guidance":"Instrucciones y notas","settings.instructions":"Tus instrucciones","settings.instructions_about":"Cada asistente las recibe al conectarse. Lo orientan; solo la política lo obliga.","settings.lan_host":"Dirección de escucha","settings.lan_host_about":"Una de las direcciones de esta máquina.","settings.lan_host_any":"Todas las direcciones","settings.lan_port_about":"Uno que no use ningún otro programa.","settings.retention_days_about":"Los cambios más antiguos se olvidan, y ya no se pueden deshacer.","settings.screenshot_url":"URL del servicio","settings.git_history":"Dejar que los asistentes lean el historial de git","settings.git_history_about":"También las ediciones aún sin confirmar. Confirmar cada cambio ya lo incluye.","notes.title":"Notas","notes.about":"Lo que los asistentes recuerdan de tu casa. Ellos también pueden escribirlas.","notes.note":"Nota","notes.new":"Nueva nota","notes.conflict":"Se cambió en otro sitio mientras escribías.","failure.offline":"No hay conexión con Home Assistant.","failure.unanswered":"La conexión se perdió antes de que Home Assistant respondiera, así que puede que no se haya guardado. Cuando vuelva, puedes reintentarlo sin riesgo.","failure.starting":"MCP Steward aún no está en marcha.","failure.unexpected":"Ha ocurrido un error inesperado. El registro de Home Assistant puede decir más.","text.now":"Ahora dice: «{value}»","text.discard":"Descartar mi cambio","text.keep_mine":"Guardar el mío","chips.count":"Abarca {count}","chips.not_added":"Sin añadir","chips.not_added_item":"«{name}» no se ha añadido.","chips.unclear":"Elige en la lista el que quieres.","chips.unknown":"Nada tiene ese nombre.","chips.unmatched":"No coincide con nada","welcome.about":"Antes de empezar, revisa qué espera tu aprobación en esta casa. Podrás cambiarlo después en Política.","welcome.finish":"Terminar la revisión","welcome.open":"Revisa qué está protegido en tu casa","route.webhook":"URL secreta","route.bearer":"Clave o token OAuth","route.oauth":"Inicio de sesión OAuth","route.lan":"Puerto LAN","outcome.applied":"Se ha hecho.","outcome.needs_restart":"Se ha guardado, y tendrá efecto cuando Home Assistant se reinicie.","outcome.unchanged":"No había nada que cambiar.","outcome.pending_approval":"Espera aprobación.","outcome.running":"Se está haciendo…","outcome.outcome_unknown":"Comprueba el resultado.","outcome.failed":"Ha fallado.","outcome.denied":"Se ha denegado, y no se ha hecho nada.","outcome.expired":"Ha caducado, y no se ha hecho nada.","outcome.void":"No se ha ejecutado.","outcome.undone":"Se hizo, y se deshizo después.","outcome.scheduled":"Se hará a su hora.","outcome.cancelled":"Se ha cancelado, y no se hará.","call.ok":"Respondida","call.denied":"Rechazada","call.invalid":"No válida","call.not_found":"No encontrado","call.ambiguous":"Ambigua","call.conflict":"Desactualizada","call.limit":"Supera un límite","call.unavailable":"No disponible","call.failed":"Fallida","call.internal":"Error inesperado","scheduled.title":"Llamadas programadas","scheduled.cancel":"Cancelar esta llamada","scheduled.not_cancelled":"No se ha cancelado.","when.any":"Cualquier fecha","when.today":"Hoy","when.yesterday":"Ayer","when.week":"Últimos 7 días","when.month":"Últimos 30 días","when.dates":"Elegir fechas","limit.protected":"Entidades protegidas","limit.hide":"Entidades ocultas","limit.allow":"Entidades mostradas","limit.rule":"En una regla","limit.client_hide":"Oculto a un cliente","limit.client_allow":"Mostrado a un cliente","limit.llm_profiles":"Usuarios y satélites de voz","limit.phones":"Teléfonos a los que avisar","limit.disabled_tools":"Herramientas desactivadas","limit.pinned_tools":"Herramientas fijadas","limit.voiceless_tools":"Herramientas sin voz","limit.marked_openings":"Llamadas externas marcadas","limit.unlisted":"Fuera de búsquedas y listas","scenarios.title":"Escenarios","scenarios.about":"Pruebas de tu casa que los asistentes han guardado. Se rechaza la edición que rompería alguna.","scenarios.none":"Aún no hay. Pide a un asistente que guarde uno.","scenarios.passes":"Pasa","scenarios.fails":"Falla","scenarios.never":"Aún sin ejecutar","scenarios.stale":"La casa se ha editado desde entonces","scenarios.run":"Ejecutar","scenarios.run_all":"Ejecutar todos","scenarios.not_run":"No se ha ejecutado.","scenarios.details":"Qué se comprobó y qué pasó","scenarios.input":"Dado por el escenario","scenarios.locked":"Bloqueado","scenarios.locked_about":"Cambiar o borrar un escenario bloqueado espera tu aprobación."};var os={translation_notice:"Ces textes sont traduits automatiquement. Les corrections sont les bienvenues.",add:"Ajouter",all:"Tous",cancel:"Annuler",close:"Fermer",copied:"Copié : {name}",copy:"Copier {name}",edit_item:"Modifier {name}",expires:"Expire : {when}",loading:"Chargement…",menu:"Barre latérale",more:"Afficher plus",name:"Nom",read_only_now:"Lecture seule : aucun assistant ne peut commander ni modifier quoi que ce soit.",remove_item:"Retirer {name}",save:"Enregistrer",saved:"Enregistré",type_to_add:"Saisir pour ajouter",done:"Terminé",expired:"Expiré : {when}",more_count:"{count} de plus",not_done:"Cela n'a pas été fait.",not_saved:"Cela n'a pas été enregistré.",not_saved_item:"Votre modification de « {name} » n'a pas été enregistrée.",not_saved_yet:"Pas encore enregistré",remove:"Supprimer",technical:"Détails techniques",try_again:"Réessayer",working:"En attente de Home Assistant…","tab.connect":"Connexion","tab.approvals":"Approbations","tab.timeline":"Historique","tab.health":"Santé","tab.tools":"Outils","tab.policy":"Règles","tab.settings":"Paramètres","profile.read":"Lire","profile.read_about":"Consulte les états, l’historique et la configuration.","profile.control":"Commander","profile.control_about":"Commande aussi les appareils. Serrures, alarmes et portes de garage attendent votre accord.","profile.build":"Construire","profile.build_about":"Commande aussi les appareils et modifie la configuration. Ce qui est risqué attend votre accord.","auth.webhook":"URL secrète","auth.webhook_about":"Fonctionne avec toutes les applis.","auth.key":"Clé Bearer","auth.key_about":"Garde le secret hors de l’URL, pour les applis qui envoient un en-tête.","auth.oauth":"OAuth","auth.oauth_about":"Pour les applis qui demandent un ID et un secret client.","client.title":"Clients","client.add":"Ajouter un client","client.none":"Aucun client. Ajoutez-en un par appli.","client.profile":"Profil","client.auth":"Se connecte avec","client.redirects":"URI de redirection","client.redirects_about":"Telles que l’appli les affiche, séparées par des espaces.","client.expires":"Expiration (facultatif)","client.compact":"Liste d’outils compacte","client.compact_about":"Pour les petits modèles : les outils épinglés, et une recherche pour le reste.","client.cameras":"Caméras","client.cameras_about":"Peut voir les images des caméras et les captures d’écran.","client.code":"Mode code","client.code_about":"Peut exécuter du Python isolé qui appelle ses autres outils. Installe un paquet de 20 Mo.","client.seen":"Vu {when}","client.never_seen":"Jamais vu","client.set_up":"Configurer","client.rotate":"Remplacer le secret","client.rotate_about":"{name} est coupé aussitôt, jusqu’à ce que vous le reconfiguriez.","client.revoke":"Révoquer","client.revoke_about":"{name} perd définitivement son accès. Ses modifications restent dans l’historique.","client.self_service":"Une appli peut aussi se connecter seule et vous demander l’accès.","client.use_oauth":"Utiliser OAuth","place.cloud":"Nabu Casa","place.external":"Internet","place.local":"Réseau local","place.lan":"Port LAN","place.browser":"Comme ce navigateur","setup.title":"Configurer {name}","setup.app":"Appli","setup.other":"Autre appli","setup.address":"Adresse","setup.client_id":"ID client","setup.client_secret":"Secret client","setup.once":"Copiez le secret maintenant. Il ne sera plus affiché.","setup.needs_public":"{app} se connecte depuis Internet et exige une adresse HTTPS publique. Celle-ci n’en est pas une.","setup.needs_https":"Beaucoup d’applications refusent de se connecter en HTTP simple. Choisissez une adresse HTTPS, ou ajoutez un client avec une URL secrète ou une clé.","setup.no_key":"Pour {app}, utilisez une URL secrète ou OAuth plutôt qu’une clé.","setup.about_webhook":"Traitez cette URL comme un mot de passe. Aucune connexion n’est requise : si l’appli affiche celle de Home Assistant, annulez.","setup.about_key":"L’appli envoie la clé comme jeton Bearer. Si vous l’avez perdue, modifiez le client et remplacez son secret.","setup.about_oauth":"À la connexion, l’appli ouvre ce panneau, où vous choisissez son profil.","setup.choose":"Choisissez votre application…","setup.choose_about":"Choisissez votre application pour voir ses étapes. La plupart n'ont besoin que de cette URL.","steps.claude":"Dans Claude, ouvrez Personnaliser → Connecteurs, ajoutez un connecteur personnalisé et collez l’URL. Il vaut pour le web, l’ordinateur et le téléphone.","steps.desktop":"Pour rester sur votre réseau, ajoutez ceci à {file} et relancez l’appli. La passerelle mcp-remote nécessite Node.js.","steps.chatgpt":"Dans les paramètres de ChatGPT, activez le mode développeur et créez une appli avec cette URL. Pour une URL secrète, choisissez aucune authentification.","steps.terminal":"Exécutez ceci dans un terminal.","steps.file":"Ajoutez ceci à {file}.","steps.vscode":"Lancez « MCP: Open User Configuration » dans la palette de commandes et ajoutez ceci.","steps.gemini":"Exécutez ceci dans un terminal. Gemini CLI ne se connecte que si vous le lancez dans un dossier que vous avez déclaré fiable.","steps.opencode":"Ajoutez ceci à {file}. Si un OpenCode plus ancien le refuse, omettez le niveau « servers ».","steps.openwebui":"En tant qu’admin, ouvrez Settings → Integrations, ajoutez un connecteur MCP et collez l’URL. Pour une URL secrète, réglez Auth sur None.","steps.any":"Ajoutez un serveur MCP distant avec cette URL. Le transport est Streamable HTTP.","check.title":"Vérification de la connexion","check.about":"Seuls vos paramètres sont lus, sans requête : un pare-feu ou l’authentification d’un tunnel reste invisible.","check.fine":"Rien dans vos paramètres ne gêne un client.","check.no_external_url":"Sans adresse Internet, Claude et ChatGPT ne peuvent pas se connecter, contrairement aux applis de votre réseau. Activez l’accès distant Nabu Casa ou indiquez une adresse dans Paramètres → Système → Réseau.","check.private_host":"Votre adresse Internet est privée : Claude et ChatGPT ne peuvent pas l’atteindre.","check.port":"Votre adresse Internet contient un port. Les applis hébergées n’atteignent souvent que le 443 : redirigez-le ou utilisez un tunnel.","check.plain_http":"Votre adresse Internet est en HTTP simple. Les applis hébergées la refusent et les secrets circuleraient en clair. Utilisez HTTPS.","check.proxy_untrusted":"Un proxy semble servir cette adresse, mais Home Assistant n’en approuve aucun. Ses requêtes reçoivent un 400 ou passent pour locales. Activez X-Forwarded-For dans les paramètres HTTP et approuvez le proxy.","check.proxy_refused":"Dans la dernière heure, Home Assistant a refusé une requête pour ses en-têtes de proxy. Vérifiez les proxys approuvés dans les paramètres HTTP.","check.local_only":"« Réseau local uniquement » est activé : les requêtes d’Internet sont refusées.","requests.title":"Requêtes récentes","requests.none":"Aucune depuis le démarrage de Home Assistant. Si une appli a essayé, elle n’est pas arrivée jusqu’ici.","requests.unknown":"Appelant inconnu","requests.forwarded":"via un proxy","authorize.title":"Donner à « {name} » l’accès à votre maison ?","authorize.redirect":"L’accès est remis à :","authorize.document":"Le nom provient du site de l’appli.","authorize.preset":"Ce client a été ajouté dans ce panneau.","authorize.registration":"L’appli a choisi ce nom elle-même, sans vérification.","authorize.caution":"N’autorisez que si vous venez de lancer cette connexion.","authorize.allow":"Autoriser","authorize.client":"Se connecter en tant que","authorize.new":"Un nouveau client","authorize.same_about":"Les règles, les entités masquées et l'expiration de ce client sont conservées.","authorize.new_about":"Aucune des limites fixées pour son client précédent ne s'appliquera.","authorize.expired":"L'accès de {name} a pris fin le {when}. Pour le renouveler, fixez une nouvelle expiration, ou laissez vide pour aucune.","authorize.raised":"C'est plus que ce dont {name} dispose. Ses connexions précédentes prendront fin, pour ne pas en profiter aussi.","authorize.renew":"Renouveler et autoriser","approvals.asks":"{name} demande","approvals.approve":"Approuver","approvals.deny":"Refuser","approvals.always":"Toujours autoriser","approvals.always_about":"« Toujours » ne vaut que pour cette modification précise de ce client.","approvals.none":"Rien en attente","approvals.none_about":"Quand un assistant veut déverrouiller une porte ou faire une action irréversible, il le demande d’abord ici.","approvals.all":"Toutes les demandes en attente","approvals.always_saved":"Désormais autorisé sans demander","approvals.always_not_saved":"« Toujours autoriser » n'a pas été enregistré : la question reviendra","approvals.simulating":"Essai sur la semaine dernière…","change.reason":"La raison donnée par {name}","change.waits_for":"Pourquoi votre accord est requis","change.refused_for":"Ce qui est refusé","change.route":"Via {route}","change.arguments":"La requête exacte","change.unchanged":"Rien ne changerait.","change.waited_for":"Pourquoi un accord était requis","change.would_wait_for":"Pourquoi un accord serait requis","change.diff":"La modification exacte","change.added":"Ajouté","change.changed":"Modifié","change.removed":"Supprimé","change.approved_by":"Approuvé par {name}","change.denied_by":"Refusé par {name}","change.allowed_by":"Autorisé par la règle « {name} »","change.due":"Prévu pour le {when}","status.applied":"Appliqué","status.needs_restart":"Redémarrage requis","status.unchanged":"Inchangé","status.pending_approval":"En attente","status.running":"En cours","status.outcome_unknown":"Non confirmé","status.failed":"Échec","status.denied":"Refusé","status.expired":"Expiré","status.void":"Non exécuté","status.undone":"Annulé","status.ok":"Répondu","status.scheduled":"Planifié","status.cancelled":"Annulé","chart.title":"Dernières 24 heures","chart.calls":"Appels","chart.latency":"Durée moyenne","timeline.changes":"Tous les changements","timeline.calls":"Chaque appel","timeline.show":"Afficher","timeline.who":"Qui","timeline.status":"État","timeline.search":"Rechercher","timeline.none":"Rien pour l'instant. Ce que font vos assistants apparaîtra ici.","timeline.newer":"Plus récents","timeline.older":"Plus anciens","timeline.undo":"Annuler la modification","timeline.undo_title":"Annuler cette modification ?","timeline.edits":"Modifications seules","timeline.change":"Détails","timeline.when":"Quand","timeline.from":"Premier jour","timeline.to":"Dernier jour","timeline.clear":"Effacer les filtres","timeline.no_match":"Rien ne correspond à ces filtres.","timeline.decide":"Examiner la demande","timeline.see_undone":"Voir ce qui a été annulé","timeline.see_undo":"Voir l'annulation","timeline.undo_since":"Annuler à partir d'ici","timeline.undo_since_all":"Annuler les modifications de tous les assistants à partir d'ici ?","timeline.undo_since_by":"Annuler les modifications de {name} à partir d'ici ?","health.title":"Constats","health.about":"Ce qui est cassé, périmé ou inutilisé chez vous. Chaque correctif est montré avant d’être appliqué et peut être annulé.","health.none":"Rien ne demande votre attention.","health.again":"Revérifier","health.fix":"Voir le correctif","health.apply":"Appliquer","health.also":"Aussi : {others}","health.tidiness":"Chercher aussi le désordre","health.schedule":"Vérification planifiée","health.schedule_about":"Vérifier et signaler dans Corrections","health.never":"Jamais","health.every":"Toutes les {hours} heures","health.checked":"Vérifié le {when} · Constats : {count}","health.not_checked":"La maison n'a pas été vérifiée.","health.also_count":"Aussi dans {count} autres","health.partial":"La correction en répare {mends} sur {of}. Le reste demeure dans cette liste.","health.put_aside":"Mettre de côté","health.bring_back":"Remettre","health.aside":"Mis de côté","health.aside_count":"Mis de côté ({count})","health.unmatched":"Limites qui ne correspondent à rien","health.unmatched_about":"Ce qu'elles désignaient n'existe plus : elles sont sans effet. Choisissez à nouveau, ou supprimez-les.","health.checking":"Vérification de votre maison…","health.near":"Il s'agissait peut-être de : {names}","health.habits":"Suggérer des automatisations d'après les habitudes","health.habits_about":"Examine les deux dernières semaines une fois par jour.","health.preview":"Voir l'automatisation","health.create":"Créer l'automatisation","severity.error":"Erreur","severity.warning":"Avertissement","severity.info":"Conseil","tools.catalog":"Taille du catalogue","tools.about":"Un modèle lit le catalogue à chaque conversation. La liste compacte ne contient que les outils épinglés et une recherche pour le reste.","tools.full":"Complet","tools.compact":"Compact","tools.reading":"Outils de lecture","tools.writing":"Outils d’action","tools.enabled":"Activé","tools.pinned":"Épinglé","tools.voice":"Voix","tools.ask":"Demander","tools.also":"Cela vaut aussi quand ceux-ci font de même : {names}","tools.overridden":"La question n'est pas toujours posée. Ces règles passent avant et autorisent ce qu'elles couvrent : {names}","sources.title":"Outils d’autres intégrations","sources.none":"Non proposés","sources.read":"Seulement ceux qui lisent","sources.control":"Tous ; ceux qui agissent attendent votre accord","sources.harmless":"Traiter comme lecture seule","sources.empty":"Aucune autre intégration ne propose d'outils.","sources.trust":"La proposer même si des entités sont masquées","sources.trust_about":"Ses outils ignorent le masquage. Une réponse qui nomme une entité masquée est retenue, mais une moyenne ou une description pourrait la trahir.","policy.protected":"Entités protégées","policy.protected_about":"Tout ce qui les atteint attend votre accord. Serrures, alarmes, sirènes, vannes, portails et portes de garage le sont déjà.","policy.protected_now":"Protégées actuellement : {count}","outside.title":"Appels externes","outside.about":"Home Assistant ne voit pas ce qu'ils font. Vos propres automatisations les passent sans question, sauf s'ils ouvrent quelque chose. Marquez ceux qui actionnent une porte, un portail ou une alarme.","outside.mark":"Marquer ce qui ouvre quelque chose ({count})","outside.opens":"{name} ouvre quelque chose","outside.allow":"Laisser les assistants appeler un service","outside.allow_about":"Un appel marqué, ou qui ressemble à une ouverture, vous attend toujours.","outside.none":"Vos automatisations et scripts n'en font aucun.","outside.used_by":"Utilisé par {names}","outside.many":"{name} : {count} appels, {marked} marqués","policy.hidden":"Entités masquées","policy.hidden_about":"Elles n’existent pour aucun assistant. Pour un seul client, modifiez ce client.","policy.allow":"N’en montrer que certaines","policy.allow_about":"Si vous choisissez quelque chose ici, tout le reste est masqué.","policy.exposed_only":"Ne montrer que ce qui est exposé à Assist","policy.suggested":"Suggestions","policy.rules":"Règles","policy.rules_about":"La première règle qui correspond décide, avant les réglages par défaut.","policy.no_rules":"Aucune règle. Les réglages par défaut s’appliquent.","policy.protected_none":"Rien n'est encore protégé dans cette maison.","policy.protect_more":"Protéger davantage","policy.unlisted":"Hors des recherches et des listes","policy.unlisted_about":"Les assistants peuvent toujours les lire et les commander par leur nom. Ceci sert à désencombrer ; pour la vie privée, masquez-les.","policy.unlist_diagnostic":"Entités de diagnostic","policy.unlist_config":"Entités de configuration","policy.unlist_hidden":"Entités masquées dans Home Assistant","match.entities":"Entités","match.areas":"Pièces","match.labels":"Étiquettes","match.categories":"Catégories","match.clients":"Clients","match.tools":"Outils","match.services":"Actions","match.kinds":"Types d’objet","decision.allow":"Autoriser","decision.ask":"Demander","decision.deny":"Refuser","rule.title":"Règle","rule.add":"Ajouter une règle","rule.numbered":"Règle {number}","rule.raise":"Monter {name}","rule.decision":"Décision","rule.about":"Tous les champs remplis doivent correspondre. Dans les entités, actions et outils, * est un joker.","rule.everything":"Tout","rule.exact":"Une modification précise","rule.too_wide":"Ceci autorise tout sans demander, même déverrouiller les portes.","rule.argument":"Tester une valeur de la requête","rule.path":"Chemin, par exemple data.temperature","rule.equals":"Égal à","rule.contains":"Contient","rule.above":"Supérieur à","rule.below":"Inférieur à","rule.not_saved":"La règle n'a pas été enregistrée.","rule.remove_about":"Ce qu'elle décidait reviendra aux autres règles et aux réglages par défaut.","rule.unmatched":"Désigne un élément disparu","trial.title":"Que se passerait-il si…","trial.client":"Client","trial.tool":"Outil","trial.arguments":"Arguments, en YAML ou JSON","trial.about":"C’est une simulation. Rien n’est exécuté.","trial.run":"Essayer","trial.allow":"Ce serait exécuté.","trial.ask":"Cela attendrait votre accord.","trial.not_tried":"L'essai n'a pas eu lieu.","settings.safety":"Sécurité","settings.read_only":"Lecture seule","settings.read_only_about":"Aucun client ne peut commander ni modifier quoi que ce soit.","settings.ask_always":"Demander avant chaque modification","settings.ask_always_about":"Chaque commande et modification attend un administrateur.","settings.phones":"Téléphones à prévenir","settings.phones_about":"Ils reçoivent un lien quand une modification attend, sans aucun détail.","settings.no_phones":"Installez l’appli Home Assistant sur un téléphone pour le voir ici.","settings.network":"Réseau","settings.local_only":"Réseau local uniquement","settings.local_only_about":"Refuse les requêtes venant d’Internet et de Nabu Casa.","settings.lan_enabled":"Écouter aussi sur un port LAN","settings.lan_enabled_about":"HTTP simple pour le réseau local, sans le serveur web de Home Assistant.","settings.lan_port":"Port LAN","settings.agents":"Agents de conversation","settings.llm_api":"Proposer les outils aux agents de conversation","settings.llm_api_about":"Ajoute MCP Steward aux choix de « Contrôler Home Assistant » dans les paramètres d’un agent.","settings.llm_republish":"Les proposer via le serveur MCP de Home Assistant","settings.llm_republish_about":"Quiconque détient un jeton Home Assistant peut alors les utiliser.","settings.speakers":"Droits des autres utilisateurs et des satellites vocaux","settings.exposed":"Seulement ce qui est exposé à Assist","settings.storage":"Historique et fichiers","settings.retention_days":"Jours de conservation de l’historique","settings.git_commits":"Valider chaque modification dans git","settings.git_commits_about":"Si votre dossier de configuration est un dépôt git.","settings.file_roots":"Autres dossiers accessibles","settings.file_roots_about":"Dans le dossier de configuration, par exemple esphome.","settings.screenshots":"Captures des tableaux de bord","settings.screenshot_url_about":"Un service qui fonctionne comme l’appli Puppet. Laissez vide pour utiliser cette appli.","settings.guidance":"Instructions et notes","settings.instructions":"Vos instructions","settings.instructions_about":"Chaque assistant les reçoit à la connexion. Elles le guident ; seules les règles le contraignent.","settings.lan_host":"Adresse d'écoute","settings.lan_host_about":"L'une des adresses de cette machine.","settings.lan_host_any":"Toutes les adresses","settings.lan_port_about":"Un port qu'aucun autre programme n'utilise.","settings.retention_days_about":"Les changements plus anciens sont oubliés et ne peuvent plus être annulés.","settings.screenshot_url":"URL du service","settings.git_history":"Laisser les assistants lire l'historique git","settings.git_history_about":"Ainsi que les modifications pas encore validées. Valider chaque changement l'inclut déjà.","notes.title":"Notes","notes.about":"Ce que les assistants retiennent de votre maison. Ils peuvent aussi en écrire.","notes.note":"Note","notes.new":"Nouvelle note","notes.conflict":"Elle a été modifiée ailleurs pendant votre saisie.","failure.offline":"Il n'y a pas de connexion à Home Assistant.","failure.unanswered":"La connexion a été perdue avant la réponse de Home Assistant : ceci n'a peut-être pas été enregistré. Vous pourrez réessayer sans risque à son retour.","failure.starting":"MCP Steward n'a pas encore démarré.","failure.unexpected":"Une erreur inattendue s'est produite. Le journal de Home Assistant en dit peut-être plus.","text.now":"La valeur actuelle est : « {value} »","text.discard":"Abandonner ma modification","text.keep_mine":"Enregistrer la mienne","chips.count":"En couvre {count}","chips.not_added":"Non ajouté","chips.not_added_item":"« {name} » n'a pas été ajouté.","chips.unclear":"Choisissez dans la liste ce que vous voulez.","chips.unknown":"Rien ne porte ce nom.","chips.unmatched":"Ne correspond à rien","welcome.about":"Avant de commencer, vérifiez ce qui attend votre accord dans cette maison. Vous pourrez le modifier plus tard dans Règles.","welcome.finish":"Terminer la vérification","welcome.open":"Vérifiez ce qui est protégé dans votre maison","route.webhook":"URL secrète","route.bearer":"Clé ou jeton OAuth","route.oauth":"Connexion OAuth","route.lan":"Port LAN","outcome.applied":"C'est fait.","outcome.needs_restart":"C'est enregistré, et prendra effet au redémarrage de Home Assistant.","outcome.unchanged":"Il n'y avait rien à changer.","outcome.pending_approval":"Cela attend une approbation.","outcome.running":"En cours…","outcome.outcome_unknown":"Veuillez vérifier le résultat.","outcome.failed":"Cela a échoué.","outcome.denied":"C'est refusé, et rien n'a été fait.","outcome.expired":"Cela a expiré, et rien n'a été fait.","outcome.void":"Cela n'a pas été exécuté.","outcome.undone":"Cela a été fait, puis annulé.","outcome.scheduled":"Ce sera fait à l'heure prévue.","outcome.cancelled":"C'est annulé, et ne sera pas fait.","call.ok":"Répondu","call.denied":"Refusé","call.invalid":"Non valide","call.not_found":"Introuvable","call.ambiguous":"Ambigu","call.conflict":"Obsolète","call.limit":"Limite dépassée","call.unavailable":"Indisponible","call.failed":"Échec","call.internal":"Erreur inattendue","scheduled.title":"Appels planifiés","scheduled.cancel":"Annuler cet appel","scheduled.not_cancelled":"Cela n'a pas été annulé.","when.any":"Toutes les dates","when.today":"Aujourd'hui","when.yesterday":"Hier","when.week":"7 derniers jours","when.month":"30 derniers jours","when.dates":"Choisir les dates","limit.protected":"Entités protégées","limit.hide":"Entités masquées","limit.allow":"Entités affichées","limit.rule":"Dans une règle","limit.client_hide":"Masqué pour un client","limit.client_allow":"Affiché pour un client","limit.llm_profiles":"Utilisateurs et satellites vocaux","limit.phones":"Téléphones à prévenir","limit.disabled_tools":"Outils désactivés","limit.pinned_tools":"Outils épinglés","limit.voiceless_tools":"Outils retirés de la voix","limit.marked_openings":"Appels externes marqués","limit.unlisted":"Hors des recherches et des listes","scenarios.title":"Scénarios","scenarios.about":"Des tests de votre maison, enregistrés par les assistants. Une modification qui en ferait échouer un est refusée.","scenarios.none":"Aucun pour l'instant. Demandez à un assistant d'en enregistrer un.","scenarios.passes":"Réussi","scenarios.fails":"Échoué","scenarios.never":"Pas encore exécuté","scenarios.stale":"La maison a été modifiée depuis","scenarios.run":"Exécuter","scenarios.run_all":"Tout exécuter","scenarios.not_run":"Il n'a pas été exécuté.","scenarios.details":"Ce qui a été vérifié et ce qui s'est passé","scenarios.input":"Donné par le scénario","scenarios.locked":"Verrouillé","scenarios.locked_about":"Modifier ou supprimer un scénario verrouillé attend votre accord."};var rs={translation_notice:"Deze teksten zijn machinaal vertaald. Verbeteringen zijn welkom.",add:"Toevoegen",all:"Alle",cancel:"Annuleren",close:"Sluiten",copied:"{name} gekopieerd",copy:"{name} kopiëren",edit_item:"{name} bewerken",expires:"Verloopt {when}",loading:"Laden…",menu:"Zijbalk",more:"Meer tonen",name:"Naam",read_only_now:"Alleen-lezen staat aan: geen assistent kan iets bedienen of wijzigen.",remove_item:"{name} verwijderen",save:"Opslaan",saved:"Opgeslagen",type_to_add:"Typ om toe te voegen",done:"Klaar",expired:"Verlopen: {when}",more_count:"Nog {count}",not_done:"Dat is niet gedaan.",not_saved:"Dat is niet opgeslagen.",not_saved_item:"Je wijziging van “{name}” is niet opgeslagen.",not_saved_yet:"Nog niet opgeslagen",remove:"Verwijderen",technical:"Technische details",try_again:"Opnieuw proberen",working:"Wachten op Home Assistant…","tab.connect":"Verbinden","tab.approvals":"Goedkeuringen","tab.timeline":"Tijdlijn","tab.health":"Gezondheid","tab.tools":"Tools","tab.policy":"Beleid","tab.settings":"Instellingen","profile.read":"Lezen","profile.read_about":"Bekijkt statussen, geschiedenis en configuratie.","profile.control":"Bedienen","profile.control_about":"Bedient ook apparaten. Sloten, alarmen en garagedeuren wachten op jou.","profile.build":"Bouwen","profile.build_about":"Bedient ook apparaten en wijzigt de configuratie. Wat riskant is, wacht op jou.","auth.webhook":"Geheime URL","auth.webhook_about":"Werkt met elke app.","auth.key":"Bearer-sleutel","auth.key_about":"Houdt het geheim uit de URL, voor apps die een header kunnen sturen.","auth.oauth":"OAuth","auth.oauth_about":"Voor apps die om een client-ID en geheim vragen.","client.title":"Clients","client.add":"Client toevoegen","client.none":"Nog geen clients. Voeg er één per app toe.","client.profile":"Profiel","client.auth":"Verbindt met","client.redirects":"Omleidings-URI’s","client.redirects_about":"Zoals de app ze toont, gescheiden door spaties.","client.expires":"Verloopt (optioneel)","client.compact":"Compacte toollijst","client.compact_about":"Voor kleine modellen: vastgezette tools en een zoekfunctie voor de rest.","client.cameras":"Camera’s","client.cameras_about":"Mag camerabeelden en schermafbeeldingen zien.","client.code":"Codemodus","client.code_about":"Mag afgeschermde Python uitvoeren die de andere tools aanroept. Installeert een pakket van 20 MB.","client.seen":"Laatst gezien {when}","client.never_seen":"Nog niet gezien","client.set_up":"Instellen","client.rotate":"Geheim vervangen","client.rotate_about":"{name} wordt direct afgesloten, tot je het opnieuw instelt.","client.revoke":"Intrekken","client.revoke_about":"{name} verliest de toegang voorgoed. De wijzigingen blijven in de tijdlijn.","client.self_service":"Een app kan ook zelf inloggen en jou om toegang vragen.","client.use_oauth":"OAuth gebruiken","place.cloud":"Nabu Casa","place.external":"Internet","place.local":"Lokaal netwerk","place.lan":"LAN-poort","place.browser":"Zoals in deze browser","setup.title":"{name} instellen","setup.app":"App","setup.other":"Andere app","setup.address":"Adres","setup.client_id":"Client-ID","setup.client_secret":"Clientgeheim","setup.once":"Kopieer het geheim nu. Het wordt niet opnieuw getoond.","setup.needs_public":"{app} verbindt vanaf internet en heeft een openbaar HTTPS-adres nodig. Dit is er geen.","setup.needs_https":"Veel apps weigeren in te loggen via gewoon HTTP. Kies een HTTPS-adres, of voeg een client met een geheime URL of een sleutel toe.","setup.no_key":"Gebruik voor {app} een geheime URL of OAuth in plaats van een sleutel.","setup.about_webhook":"Behandel deze URL als een wachtwoord. Inloggen is niet nodig: annuleer als de app de login van Home Assistant toont.","setup.about_key":"De app stuurt de sleutel als bearer-token. Kwijt? Bewerk de client en vervang het geheim.","setup.about_oauth":"Bij het inloggen opent de app dit paneel, waar je het profiel kiest.","setup.choose":"Kies je app…","setup.choose_about":"Kies je app om de stappen te zien. De meeste apps hebben alleen deze URL nodig.","steps.claude":"Open in Claude Customize → Connectors, voeg een eigen connector toe en plak de URL. Die werkt dan op web, desktop en telefoon.","steps.desktop":"Om in je eigen netwerk te blijven, voeg je dit toe aan {file} en herstart je de app. De brug mcp-remote vereist Node.js.","steps.chatgpt":"Zet in de instellingen van ChatGPT de ontwikkelaarsmodus aan en maak een app met deze URL. Kies bij een geheime URL geen authenticatie.","steps.terminal":"Voer dit uit in een terminal.","steps.file":"Voeg dit toe aan {file}.","steps.vscode":"Kies ‘MCP: Open User Configuration’ in het opdrachtenpalet en voeg dit toe.","steps.gemini":"Voer dit uit in een terminal. Gemini CLI maakt alleen verbinding als je het start in een map die je als vertrouwd hebt aangemerkt.","steps.opencode":"Voeg dit toe aan {file}. Als een oudere OpenCode het weigert, laat dan het niveau ‘servers’ weg.","steps.openwebui":"Open als beheerder Settings → Integrations, voeg een MCP-connector toe en plak de URL. Zet bij een geheime URL Auth op None.","steps.any":"Voeg een externe MCP-server toe met deze URL. Het transport is Streamable HTTP.","check.title":"Verbindingscontrole","check.about":"Dit leest je instellingen en stuurt geen verzoek, dus een firewall of de login van een tunnel blijft onzichtbaar.","check.fine":"Niets in je instellingen staat een client in de weg.","check.no_external_url":"Er is geen internetadres, dus Claude en ChatGPT kunnen niet verbinden; apps in je eigen netwerk wel. Zet externe toegang van Nabu Casa aan of vul een adres in bij Instellingen → Systeem → Netwerk.","check.private_host":"Je internetadres is privé en onbereikbaar voor Claude en ChatGPT.","check.port":"Je internetadres bevat een poort. Gehoste apps bereiken vaak alleen poort 443: stuur die door of gebruik een tunnel.","check.plain_http":"Je internetadres gebruikt gewoon HTTP. Gehoste apps weigeren dat en geheimen gaan onversleuteld over de lijn. Gebruik HTTPS.","check.proxy_untrusted":"Een proxy lijkt dit adres te bedienen, maar Home Assistant vertrouwt er geen. De verzoeken krijgen een 400 of gelden als lokaal. Zet X-Forwarded-For aan in de HTTP-instellingen en vertrouw de proxy.","check.proxy_refused":"Het afgelopen uur weigerde Home Assistant een verzoek om de proxyheaders. Controleer de vertrouwde proxy’s in de HTTP-instellingen.","check.local_only":"‘Alleen lokaal netwerk’ staat aan, dus verzoeken van internet worden geweigerd.","requests.title":"Recente verzoeken","requests.none":"Geen sinds de start van Home Assistant. Als een app het probeerde, kwam die niet tot hier.","requests.unknown":"Onbekende afzender","requests.forwarded":"via een proxy","authorize.title":"‘{name}’ toegang geven tot je huis?","authorize.redirect":"De toegang gaat naar:","authorize.document":"De naam komt van de website van de app.","authorize.preset":"Deze client is in dit paneel toegevoegd.","authorize.registration":"De app koos deze naam zelf en niemand heeft die gecontroleerd.","authorize.caution":"Sta het alleen toe als je deze aanmelding net zelf begon.","authorize.allow":"Toestaan","authorize.client":"Aanmelden als","authorize.new":"Een nieuwe client","authorize.same_about":"De regels, verborgen entiteiten en vervaldatum van deze client blijven gelden.","authorize.new_about":"Geen van de grenzen die je voor de eerdere client instelde, geldt dan.","authorize.expired":"De toegang van {name} eindigde op {when}. Stel om te verlengen een nieuwe vervaldatum in, of laat die leeg voor onbeperkt.","authorize.raised":"Dit is meer dan {name} nu mag. De eerdere aanmeldingen eindigen, zodat die het niet ook krijgen.","authorize.renew":"Verlengen en toestaan","approvals.asks":"{name} vraagt","approvals.approve":"Goedkeuren","approvals.deny":"Weigeren","approvals.always":"Altijd toestaan","approvals.always_about":"‘Altijd’ geldt alleen voor precies deze wijziging van deze client.","approvals.none":"Er wacht niets","approvals.none_about":"Wil een assistent een deur openen of iets onomkeerbaars doen, dan vraagt die het eerst hier.","approvals.all":"Alle wachtende wijzigingen","approvals.always_saved":"Voortaan toegestaan zonder vragen","approvals.always_not_saved":"“Altijd toestaan” is niet opgeslagen, dus het wordt opnieuw gevraagd","approvals.simulating":"Wordt geprobeerd op vorige week…","change.reason":"De reden die {name} gaf","change.waits_for":"Waarom je goedkeuring nodig is","change.refused_for":"Wat wordt geweigerd","change.route":"Via {route}","change.arguments":"Het exacte verzoek","change.unchanged":"Er zou niets veranderen.","change.waited_for":"Waarom goedkeuring nodig was","change.would_wait_for":"Waarom goedkeuring nodig zou zijn","change.diff":"De exacte wijziging","change.added":"Toegevoegd","change.changed":"Gewijzigd","change.removed":"Verwijderd","change.approved_by":"Goedgekeurd door {name}","change.denied_by":"Geweigerd door {name}","change.allowed_by":"Toegestaan door de regel “{name}”","change.due":"Gepland voor {when}","status.applied":"Toegepast","status.needs_restart":"Herstart nodig","status.unchanged":"Ongewijzigd","status.pending_approval":"Wacht","status.running":"Bezig","status.outcome_unknown":"Niet bevestigd","status.failed":"Mislukt","status.denied":"Geweigerd","status.expired":"Verlopen","status.void":"Niet uitgevoerd","status.undone":"Ongedaan gemaakt","status.ok":"Beantwoord","status.scheduled":"Gepland","status.cancelled":"Geannuleerd","chart.title":"De laatste 24 uur","chart.calls":"Aanroepen","chart.latency":"Gemiddelde duur","timeline.changes":"Alle wijzigingen","timeline.calls":"Elke aanroep","timeline.show":"Tonen","timeline.who":"Wie","timeline.status":"Status","timeline.search":"Zoeken","timeline.none":"Nog niets. Wat je assistenten doen, komt hier te staan.","timeline.newer":"Nieuwer","timeline.older":"Ouder","timeline.undo":"Ongedaan maken","timeline.undo_title":"Deze wijziging ongedaan maken?","timeline.edits":"Alleen bewerkingen","timeline.change":"Details","timeline.when":"Wanneer","timeline.from":"Eerste dag","timeline.to":"Laatste dag","timeline.clear":"Filters wissen","timeline.no_match":"Niets past bij deze filters.","timeline.decide":"Verzoek bekijken","timeline.see_undone":"Bekijk wat het ongedaan maakte","timeline.see_undo":"Bekijk het terugdraaien","timeline.undo_since":"Vanaf hier ongedaan maken","timeline.undo_since_all":"De bewerkingen van alle assistenten vanaf hier ongedaan maken?","timeline.undo_since_by":"De bewerkingen van {name} vanaf hier ongedaan maken?","health.title":"Bevindingen","health.about":"Wat in je huis kapot, verouderd of ongebruikt is. Je ziet elke oplossing vooraf en kunt die ongedaan maken.","health.none":"Niets vraagt je aandacht.","health.again":"Opnieuw controleren","health.fix":"Oplossing bekijken","health.apply":"Toepassen","health.also":"Ook: {others}","health.tidiness":"Ook naar rommel zoeken","health.schedule":"Geplande controle","health.schedule_about":"Controleren en melden bij Reparaties","health.never":"Nooit","health.every":"Elke {hours} uur","health.checked":"Gecontroleerd: {when} · Bevindingen: {count}","health.not_checked":"Het huis is niet gecontroleerd.","health.also_count":"Ook in {count} andere","health.partial":"De oplossing herstelt {mends} van {of}. De rest blijft hier staan.","health.put_aside":"Opzijzetten","health.bring_back":"Terughalen","health.aside":"Opzijgezet","health.aside_count":"Opzijgezet ({count})","health.unmatched":"Grenzen die nergens mee overeenkomen","health.unmatched_about":"Wat ze noemden is weg, dus ze hebben geen effect. Kies opnieuw wat je bedoelde, of verwijder ze.","health.checking":"Je huis wordt gecontroleerd…","health.near":"Misschien was bedoeld: {names}","health.habits":"Automatiseringen voorstellen op basis van gewoonten","health.habits_about":"Bekijkt eenmaal per dag de laatste twee weken.","health.preview":"Automatisering bekijken","health.create":"Automatisering maken","severity.error":"Fout","severity.warning":"Waarschuwing","severity.info":"Tip","tools.catalog":"Grootte van de catalogus","tools.about":"Een model leest de catalogus in elk gesprek. De compacte lijst bevat alleen vastgezette tools en een zoekfunctie voor de rest.","tools.full":"Volledig","tools.compact":"Compact","tools.reading":"Tools die lezen","tools.writing":"Tools die handelen","tools.enabled":"Aan","tools.pinned":"Vastgezet","tools.voice":"Spraak","tools.ask":"Vragen","tools.also":"Dit geldt ook als deze hetzelfde doen: {names}","tools.overridden":"Er wordt niet altijd gevraagd. Deze regels gaan voor, en staan toe waar ze op passen: {names}","sources.title":"Tools van andere integraties","sources.none":"Niet aangeboden","sources.read":"Alleen die lezen","sources.control":"Alle; die handelen wachten op jou","sources.harmless":"Behandelen als alleen lezend","sources.empty":"Geen andere integratie biedt tools aan.","sources.trust":"Ook aanbieden als er entiteiten verborgen zijn","sources.trust_about":"De tools weten niets van verbergen. Een antwoord dat een verborgen entiteit noemt wordt achtergehouden, maar een gemiddelde of een beschrijving kan die toch verraden.","policy.protected":"Beschermde entiteiten","policy.protected_about":"Alles wat er een bereikt, wacht op jou. Sloten, alarmen, sirenes, kleppen, poorten en garagedeuren zijn al beschermd.","policy.protected_now":"Nu beschermd: {count}","outside.title":"Externe aanroepen","outside.about":"Home Assistant kan niet zien wat deze doen. Je eigen automatiseringen voeren ze uit zonder te vragen, tenzij ze iets openen. Markeer de aanroepen die een deur, poort of alarm bedienen.","outside.mark":"Markeer wat iets opent ({count})","outside.opens":"{name} opent iets","outside.allow":"Assistenten zelf een dienst laten aanroepen","outside.allow_about":"Een aanroep die gemarkeerd is of op openen lijkt, wacht nog steeds op jou.","outside.none":"Je automatiseringen en scripts hebben er geen.","outside.used_by":"Gebruikt door {names}","outside.many":"{name}: {count} aanroepen, {marked} gemarkeerd","policy.hidden":"Verborgen entiteiten","policy.hidden_about":"Deze bestaan voor geen enkele assistent. Bewerk een client om ze alleen daarvoor te verbergen.","policy.allow":"Alleen bepaalde tonen","policy.allow_about":"Kies je hier iets, dan is al het andere verborgen.","policy.exposed_only":"Alleen tonen wat voor Assist is ontsloten","policy.suggested":"Suggesties","policy.rules":"Regels","policy.rules_about":"De eerste regel die past beslist, vóór de standaardregels.","policy.no_rules":"Geen regels. De standaard geldt.","policy.protected_none":"In dit huis is nog niets beschermd.","policy.protect_more":"Meer beschermen","policy.unlisted":"Weggelaten uit zoekresultaten en lijsten","policy.unlisted_about":"Assistenten kunnen deze nog op naam lezen en bedienen. Gebruik dit tegen rommel, en verbergen voor privacy.","policy.unlist_diagnostic":"Diagnostische entiteiten","policy.unlist_config":"Configuratie-entiteiten","policy.unlist_hidden":"Entiteiten die in Home Assistant verborgen zijn","match.entities":"Entiteiten","match.areas":"Ruimtes","match.labels":"Labels","match.categories":"Categorieën","match.clients":"Clients","match.tools":"Tools","match.services":"Acties","match.kinds":"Soorten objecten","decision.allow":"Toestaan","decision.ask":"Vragen","decision.deny":"Weigeren","rule.title":"Regel","rule.add":"Regel toevoegen","rule.numbered":"Regel {number}","rule.raise":"{name} omhoog","rule.decision":"Beslissing","rule.about":"Alle ingevulde velden moeten passen. Bij entiteiten, acties en tools is * een jokerteken.","rule.everything":"Alles","rule.exact":"Eén exacte wijziging","rule.too_wide":"Dit staat alles toe zonder te vragen, ook deuren openen.","rule.argument":"Een waarde in het verzoek toetsen","rule.path":"Pad, zoals data.temperature","rule.equals":"Gelijk aan","rule.contains":"Bevat","rule.above":"Boven","rule.below":"Onder","rule.not_saved":"De regel is niet opgeslagen.","rule.remove_about":"Wat zij besliste, wordt dan aan de andere regels en de standaarden overgelaten.","rule.unmatched":"Noemt iets dat weg is","trial.title":"Wat gebeurt er als…","trial.client":"Client","trial.tool":"Tool","trial.arguments":"Argumenten, in YAML of JSON","trial.about":"Dit is een proef. Er wordt niets uitgevoerd.","trial.run":"Proberen","trial.allow":"Het zou doorgaan.","trial.ask":"Het zou op je goedkeuring wachten.","trial.not_tried":"Het is niet geprobeerd.","settings.safety":"Veiligheid","settings.read_only":"Alleen-lezen","settings.read_only_about":"Geen client kan iets bedienen of wijzigen.","settings.ask_always":"Vragen voor elke wijziging","settings.ask_always_about":"Elke opdracht en wijziging wacht op een beheerder.","settings.phones":"Telefoons voor meldingen","settings.phones_about":"Ze krijgen een link als een wijziging wacht, zonder details.","settings.no_phones":"Installeer de Home Assistant-app op een telefoon, dan verschijnt die hier.","settings.network":"Netwerk","settings.local_only":"Alleen lokaal netwerk","settings.local_only_about":"Weigert verzoeken van internet en via Nabu Casa.","settings.lan_enabled":"Ook luisteren op een LAN-poort","settings.lan_enabled_about":"Gewoon HTTP voor het lokale netwerk, buiten de webserver van Home Assistant om.","settings.lan_port":"LAN-poort","settings.agents":"Gespreksagenten","settings.llm_api":"Tools aanbieden aan gespreksagenten","settings.llm_api_about":"Voegt MCP Steward toe onder ‘Home Assistant bedienen’ in de instellingen van een agent.","settings.llm_republish":"Aanbieden via de MCP-server van Home Assistant","settings.llm_republish_about":"Iedereen met een Home Assistant-token kan ze dan gebruiken.","settings.speakers":"Wat andere gebruikers en spraaksatellieten mogen","settings.exposed":"Alleen wat voor Assist is ontsloten","settings.storage":"Geschiedenis en bestanden","settings.retention_days":"Dagen om de tijdlijn te bewaren","settings.git_commits":"Elke wijziging vastleggen in git","settings.git_commits_about":"Als je configuratiemap een git-repository is.","settings.file_roots":"Meer toegankelijke mappen","settings.file_roots_about":"Binnen de configuratiemap, zoals esphome.","settings.screenshots":"Schermafbeeldingen van dashboards","settings.screenshot_url_about":"Een dienst die werkt als de app Puppet. Laat leeg om die app te gebruiken.","settings.guidance":"Instructies en notities","settings.instructions":"Jouw instructies","settings.instructions_about":"Elke assistent krijgt ze bij het verbinden. Ze sturen; alleen het beleid bindt.","settings.lan_host":"Adres om op te luisteren","settings.lan_host_about":"Een van de eigen adressen van deze machine.","settings.lan_host_any":"Alle adressen","settings.lan_port_about":"Een die geen ander programma gebruikt.","settings.retention_days_about":"Oudere wijzigingen worden vergeten, en kunnen niet meer ongedaan worden gemaakt.","settings.screenshot_url":"URL van de dienst","settings.git_history":"Assistenten de git-geschiedenis laten lezen","settings.git_history_about":"Ook de bewerkingen die nog niet gecommit zijn. Elke wijziging committen omvat dit al.","notes.title":"Notities","notes.about":"Wat de assistenten over je huis onthouden. Zij kunnen ook notities schrijven.","notes.note":"Notitie","notes.new":"Nieuwe notitie","notes.conflict":"Ze is ergens anders gewijzigd terwijl je typte.","failure.offline":"Er is geen verbinding met Home Assistant.","failure.unanswered":"De verbinding viel weg voordat Home Assistant antwoordde, dus dit is misschien niet opgeslagen. Zodra ze terug is, kun je het veilig opnieuw proberen.","failure.starting":"MCP Steward draait nog niet.","failure.unexpected":"Er ging onverwacht iets mis. Het logboek van Home Assistant zegt misschien meer.","text.now":"Er staat nu: “{value}”","text.discard":"Mijn wijziging weggooien","text.keep_mine":"De mijne opslaan","chips.count":"Omvat {count}","chips.not_added":"Niet toegevoegd","chips.not_added_item":"“{name}” is niet toegevoegd.","chips.unclear":"Kies in de lijst wat je bedoelt.","chips.unknown":"Niets heeft die naam.","chips.unmatched":"Komt nergens mee overeen","welcome.about":"Controleer voor je begint wat in dit huis op je goedkeuring wacht. Je kunt het later wijzigen onder Beleid.","welcome.finish":"Controle afronden","welcome.open":"Controleer wat er in je huis beschermd is","route.webhook":"Geheime URL","route.bearer":"Sleutel of OAuth-token","route.oauth":"OAuth-aanmelding","route.lan":"LAN-poort","outcome.applied":"Het is gedaan.","outcome.needs_restart":"Het is opgeslagen, en werkt zodra Home Assistant herstart.","outcome.unchanged":"Er hoefde niets te veranderen.","outcome.pending_approval":"Het wacht op goedkeuring.","outcome.running":"Het wordt uitgevoerd…","outcome.outcome_unknown":"Controleer het resultaat.","outcome.failed":"Het is mislukt.","outcome.denied":"Het is geweigerd, en er is niets gedaan.","outcome.expired":"Het is verlopen, en er is niets gedaan.","outcome.void":"Het is niet uitgevoerd.","outcome.undone":"Het is gedaan, en later ongedaan gemaakt.","outcome.scheduled":"Het wordt op de geplande tijd gedaan.","outcome.cancelled":"Het is geannuleerd, en wordt niet gedaan.","call.ok":"Beantwoord","call.denied":"Geweigerd","call.invalid":"Ongeldig","call.not_found":"Niet gevonden","call.ambiguous":"Onduidelijk","call.conflict":"Verouderd","call.limit":"Boven een limiet","call.unavailable":"Niet beschikbaar","call.failed":"Mislukt","call.internal":"Onverwachte fout","scheduled.title":"Geplande aanroepen","scheduled.cancel":"Deze aanroep annuleren","scheduled.not_cancelled":"Het is niet geannuleerd.","when.any":"Altijd","when.today":"Vandaag","when.yesterday":"Gisteren","when.week":"Laatste 7 dagen","when.month":"Laatste 30 dagen","when.dates":"Datums kiezen","limit.protected":"Beschermde entiteiten","limit.hide":"Verborgen entiteiten","limit.allow":"Getoonde entiteiten","limit.rule":"In een regel","limit.client_hide":"Verborgen voor een client","limit.client_allow":"Getoond aan een client","limit.llm_profiles":"Gebruikers en spraaksatellieten","limit.phones":"Telefoons om te melden","limit.disabled_tools":"Uitgeschakelde tools","limit.pinned_tools":"Vastgezette tools","limit.voiceless_tools":"Tools zonder spraak","limit.marked_openings":"Gemarkeerde externe aanroepen","limit.unlisted":"Weggelaten uit zoekresultaten en lijsten","scenarios.title":"Scenario's","scenarios.about":"Tests van je huis die assistenten hebben opgeslagen. Een bewerking die er een zou breken, wordt geweigerd.","scenarios.none":"Nog geen. Vraag een assistent er een op te slaan.","scenarios.passes":"Geslaagd","scenarios.fails":"Mislukt","scenarios.never":"Nog niet uitgevoerd","scenarios.stale":"Het huis is sindsdien bewerkt","scenarios.run":"Uitvoeren","scenarios.run_all":"Alle uitvoeren","scenarios.not_run":"Het is niet uitgevoerd.","scenarios.details":"Wat is gecontroleerd en wat er gebeurde","scenarios.input":"Gegeven door het scenario","scenarios.locked":"Vergrendeld","scenarios.locked_about":"Een vergrendeld scenario wijzigen of verwijderen wacht op je goedkeuring."};var cs={de:is,en:Lt,es:as,fr:os,nl:rs},ls=[["day",86400],["hour",3600],["minute",60],["second",1]],Te="en",yn=cs.en,dt;function ds(s){let{time_format:t,time_zone:e}=s.locale;Te=s.language,yn=cs[Te.split("-")[0]]??Lt;let n=e==="server"?s.config.time_zone:void 0,i=t==="12"?"h12":t==="24"?"h23":void 0,o=(r,l)=>new Intl.DateTimeFormat(r,{timeZone:n,...l});dt={moment:o(Te,{dateStyle:"medium",timeStyle:"short",hourCycle:i}),time:o(Te,{timeStyle:"short",hourCycle:i}),day:o(Te,{dateStyle:"full"}),wall:o("sv",{dateStyle:"short",timeStyle:"short"})}}var a=(s,t={})=>(yn[s]??Lt[s]).replace(/\{(\w+)\}/g,(e,n)=>String(t[n])),q=(s,t)=>yn[`${s}.${t}`]??t,ut=s=>new Date(typeof s=="number"?s*1e3:s),H=s=>dt.moment.format(ut(s)),we=s=>dt.time.format(ut(s)),_n=s=>dt.day.format(ut(s)),pt=s=>dt.wall.format(ut(s)).replace(" ","T");function ht(s){let t=i=>Date.parse(`${i}Z`)/1e3,e=i=>t(pt(i))-i,n=t(s);return n-e(n-e(n))}function mt(s){let t=(ut(s).getTime()-Date.now())/1e3,[e,n]=ls.find(([,o])=>Math.abs(t)>=o)??ls[3];return new Intl.RelativeTimeFormat(Te,{numeric:"auto"}).format(Math.round(t/n),e)}var he=s=>s.toLocaleString(Te,{maximumFractionDigits:1});var K={ATTRIBUTE:1,CHILD:2,PROPERTY:3,BOOLEAN_ATTRIBUTE:4,EVENT:5,ELEMENT:6},X=s=>(...t)=>({_$litDirective$:s,values:t}),J=class{constructor(t){}get _$AU(){return this._$AM._$AU}_$AT(t,e,n){this._$Ct=t,this._$AM=e,this._$Ci=n}_$AS(t,e){return this.update(t,e)}update(t,e){return this.render(...e)}};var{I:yi}=ns,us=s=>s;var Ot=s=>s.strings===void 0,ps=()=>document.createComment(""),De=(s,t,e)=>{let n=s._$AA.parentNode,i=t===void 0?s._$AB:t._$AA;if(e===void 0){let o=n.insertBefore(ps(),i),r=n.insertBefore(ps(),i);e=new yi(o,r,s,s.options)}else{let o=e._$AB.nextSibling,r=e._$AM,l=r!==s;if(l){let c;e._$AQ?.(s),e._$AM=s,e._$AP!==void 0&&(c=s._$AU)!==r._$AU&&e._$AP(c)}if(o!==i||l){let c=e._$AA;for(;c!==o;){let m=us(c).nextSibling;us(n).insertBefore(c,i),c=m}}}return e},ye=(s,t,e=s)=>(s._$AI(t,e),s),_i={},He=(s,t=_i)=>s._$AH=t,hs=s=>s._$AH,Dt=s=>{s._$AR(),s._$AA.remove()};var ms=(s,t,e)=>{let n=new Map;for(let i=t;i<=e;i++)n.set(s[i],i);return n},V=X(class extends J{constructor(s){if(super(s),s.type!==K.CHILD)throw Error("repeat() can only be used in text expressions")}dt(s,t,e){let n;e===void 0?e=t:t!==void 0&&(n=t);let i=[],o=[],r=0;for(let l of s)i[r]=n?n(l,r):r,o[r]=e(l,r),r++;return{values:o,keys:i}}render(s,t,e){return this.dt(s,t,e).values}update(s,[t,e,n]){let i=hs(s),{values:o,keys:r}=this.dt(t,e,n);if(!Array.isArray(i))return this.ut=r,o;let l=this.ut??=[],c=[],m,g,h=0,f=i.length-1,w=0,E=o.length-1;for(;h<=f&&w<=E;)if(i[h]===null)h++;else if(i[f]===null)f--;else if(l[h]===r[w])c[w]=ye(i[h],o[w]),h++,w++;else if(l[f]===r[E])c[E]=ye(i[f],o[E]),f--,E--;else if(l[h]===r[E])c[E]=ye(i[h],o[E]),De(s,c[E+1],i[h]),h++,E--;else if(l[f]===r[w])c[w]=ye(i[f],o[w]),De(s,i[h],i[f]),f--,w++;else if(m===void 0&&(m=ms(r,w,E),g=ms(l,h,f)),m.has(l[h]))if(m.has(l[f])){let z=g.get(r[w]),nt=z!==void 0?i[z]:null;if(nt===null){let xt=De(s,i[h]);ye(xt,o[w]),c[w]=xt}else c[w]=ye(nt,o[w]),De(s,i[h],nt),i[z]=null;w++}else Dt(i[f]),f--;else Dt(i[h]),h++;for(;w<=E;){let z=De(s,c[E+1]);ye(z,o[w]),c[w++]=z}for(;h<=f;){let z=i[h++];z!==null&&Dt(z)}return this.ut=r,He(s,c),D}});var me=X(class extends J{constructor(s){if(super(s),s.type!==K.PROPERTY&&s.type!==K.ATTRIBUTE&&s.type!==K.BOOLEAN_ATTRIBUTE)throw Error("The `live` directive is not allowed on child or event bindings");if(!Ot(s))throw Error("`live` bindings can only contain a single expression")}render(s){return s}update(s,[t]){if(t===D||t===u)return t;let e=s.element,n=s.name;if(s.type===K.PROPERTY){if(t===e[n])return D}else if(s.type===K.BOOLEAN_ATTRIBUTE){if(!!t===e.hasAttribute(n))return D}else if(s.type===K.ATTRIBUTE&&e.getAttribute(n)===t+"")return D;return He(s),t}});var gt=(s,t)=>{let e=s._$AN;if(e===void 0)return!1;for(let n of e)n._$AO?.(t,!1),gt(n,t);return!0},Ht=s=>{let t,e;do{if((t=s._$AM)===void 0)break;e=t._$AN,e.delete(s),s=t}while(e?.size===0)},gs=s=>{for(let t;t=s._$AM;s=t){let e=t._$AN;if(e===void 0)t._$AN=e=new Set;else if(e.has(s))break;e.add(s),xi(t)}};function ki(s){this._$AN!==void 0?(Ht(this),this._$AM=s,gs(this)):this._$AM=s}function $i(s,t=!1,e=0){let n=this._$AH,i=this._$AN;if(i!==void 0&&i.size!==0)if(t)if(Array.isArray(n))for(let o=e;o<n.length;o++)gt(n[o],!1),Ht(n[o]);else n!=null&&(gt(n,!1),Ht(n));else gt(this,s)}var xi=s=>{s.type==K.CHILD&&(s._$AP??=$i,s._$AQ??=ki)},Ut=class extends J{constructor(){super(...arguments),this._$AN=void 0}_$AT(t,e,n){super._$AT(t,e,n),gs(this),this.isConnected=t._$AU}_$AO(t,e=!0){t!==this.isConnected&&(this.isConnected=t,t?this.reconnected?.():this.disconnected?.()),e&&(gt(this,t),Ht(this))}setValue(t){if(Ot(this._$Ct))this._$Ct._$AI(t,this);else{let e=[...this._$Ct._$AH];e[this._$Ci]=t,this._$Ct._$AI(e,this,0)}}disconnected(){}reconnected(){}};var kn=new WeakMap,fs=X(class extends Ut{render(s){return u}update(s,[t]){let e=t!==this.G;return e&&this.rt(void 0),(e||this.lt!==this.ct)&&(this.G=t,this.ht=s.options?.host,this.rt(this.ct=s.element)),u}rt(s){if(this.G!==void 0)if(this.isConnected||(s=void 0),typeof this.G=="function"){let t=this.ht??globalThis,e=kn.get(t);e===void 0&&(e=new WeakMap,kn.set(t,e)),e.get(this.G)!==void 0&&this.G.call(this.ht,void 0),e.set(this.G,s),s!==void 0&&this.G.call(this.ht,s)}else this.G.value=s}get lt(){return typeof this.G=="function"?kn.get(this.ht??globalThis)?.get(this.G):this.G?.value}disconnected(){this.lt===this.ct&&this.rt(void 0)}reconnected(){this.rt(this.ct)}});var Ai={success:"check-circle-outline",info:"information-outline",warning:"alert-outline",error:"alert-circle-outline"},B=s=>s.target.value,G=(s,t,e)=>[...s.filter(n=>n!==t),...e?[t]:[]],Y=s=>d`<ha-icon icon="mdi:${s}" aria-hidden="true"></ha-icon>`,R=(s,t)=>d`<span class="badge ${s}">${t}</span>`,k=(s,t)=>d`<div class="alert ${s}" role=${s==="error"?"alert":"status"}>
${Y(Ai[s])}
<div class="grow">${t}</div>
</div>`,$=s=>s?d`<p class="hint">${s}</p>`:u,U=s=>d`<p class="empty">${s}</p>`,L=s=>d`<ul>
${s}
</ul>`,Ue=(s,t)=>d`<a class="link" href=${t}>${s}</a>`,O=(s,t)=>d`<details>
<summary>${s}</summary>
${t}
</details>`,te=s=>s?O(a("technical"),Me(s)):u,S=(...s)=>{let t=s.filter(Boolean).join(" · ");return t?d`<small>${t}</small>`:u},x=(s,t,e=u)=>d`<section class="card">
<div class="head">
<h2>${s}</h2>
${e}
</div>
${t}
</section>`,_=(s,t,e="",n=!1)=>d`<button type="button" class=${e} ?disabled=${n} @click=${t}>${s}</button>`,I=(s,t,e,n=!1)=>d`<button
type="button"
class="icon"
title=${t}
aria-label=${t}
?disabled=${n}
@click=${e}
>
${Y(s)}
</button>`,Pe=(s,t,e,n=!1)=>d`<input
type="checkbox"
role="switch"
aria-label=${s}
.checked=${me(t)}
?disabled=${n}
@change=${i=>e(i.target.checked)}
/>`,j=(s,t,e,n)=>d`<label class="row">
<span class="grow">${s}${t?d`<small>${t}</small>`:u}</span>
${Pe(s,e,n)}
</label>`;function Re(s,t){let e=s.length>t+1?s.slice(t):[];return d`<ul>
${s.slice(0,s.length-e.length)}
</ul>
${e.length?O(a("more_count",{count:e.length}),L(e)):u}`}var C=(s,t,e)=>d`<div class="field">
<label><span>${s}</span>${t}</label>${$(e)}
</div>`,Ne=(s,t,e="text")=>d`<input
type=${e}
step="any"
.value=${s}
@input=${n=>t(B(n))}
/>`,It=(s,t)=>d`<input
required
maxlength="64"
pattern=".*\\S.*"
.value=${s}
@input=${e=>t(B(e))}
/>`,N=(s,t,e)=>d`<select @change=${n=>e(B(n))}>
${s.map(([n,i])=>d`<option value=${n} .selected=${me(n===t)}>${i}</option>`)}
</select>`;function $n(s,t,e){let n=s==="date"?"":"T00:00",i=({target:o})=>{let{validity:r,value:l}=o;r.valid&&e(l)};return d`<input
type=${s}
min="2000-01-01${n}"
max="9999-01-01${n}"
value=${t}
@input=${i}
@keyup=${i}
/>`}function Ie(s,t){let e=s?pt(s):"";return $n("datetime-local",e,n=>n===e||t(n?ht(n):null))}var Me=s=>d`<pre tabindex="0">${s}</pre>`;function Ci(s){queueMicrotask(()=>s?.isConnected&&s.showModal())}var xn=s=>s.target.closest("dialog").close(),ne=(s,t,e)=>d`<dialog ${fs(Ci)} aria-label=${s} @close=${e}>
<div class="head">
<h2>${s}</h2>
${I("close",a("close"),xn)}
</div>
${t}
</dialog>`;var ge="/mcp-steward",P={hass:void 0,events:new EventTarget},Z=class extends Error{constructor(e,n="failed",i=""){super(e);this.code=n;this.detail=i}},Si=3;function We(s){if(s instanceof Z)return s;let{code:t,message:e,detail:n}=s.error??s;return t===Si?new Z(a("failure.unanswered"),"unanswered"):t==="unknown_command"?new Z(a("failure.starting"),"unavailable"):typeof t=="string"&&t!=="unknown_error"&&e?new Z(e,t,n):new Z(a("failure.unexpected"),"internal",e)}async function An(s){if(!P.hass.connection.connected)throw new Z(a("failure.offline"),"offline");try{return await P.hass.callWS(s)}catch(t){throw We(t)}}var v=(s,t={})=>An({...t,type:`mcp_steward/${s}`,language:P.hass.language}),ft=(s,t)=>v("tools/call",{tool:s,arguments:t}),_e=()=>[...crypto.getRandomValues(new Uint8Array(8))].map(s=>s.toString(16).padStart(2,"0")).join("");function ke(s,t,e={}){s.dispatchEvent(new CustomEvent(t,{detail:e,bubbles:!0,composed:!0}))}function se(s){history.pushState(null,"",`${ge}/${s}`),ke(window,"location-changed")}var Ve=s=>P.hass.states[s]?.attributes.friendly_name??s;var M=class extends ee{constructor(){super(...arguments);this.problems=new Map;this.running=[]}createRenderRoot(){return this.frame=this.getRootNode(),this}get busy(){return this.running.length>0}isRunning(e=""){return this.running.includes(e)}async attempt(e,n,i=""){this.forget(i),this.running.push(i);try{await n();return}catch(o){let r=We(o);return this.report(e,r,i),r}finally{this.running.splice(this.running.indexOf(i),1),this.requestUpdate()}}async act(e,n,i=""){return this.isRunning(i)?void 0:this.attempt(e,n,i)}async report(e,{code:n,message:i,detail:o},r){let l=n==="unanswered"?i:`${e} ${i}`;this.problems.set(r,{text:l,detail:o}),this.requestUpdate(),await this.updateComplete;let c=this.querySelector(`[data-spot="${CSS.escape(r)}"]`);c?.isConnected?c.scrollIntoView({block:"nearest"}):ke(this.frame,"hass-notification",{message:l,duration:1e4})}forget(e=""){this.problems.delete(e),this.requestUpdate()}notice(e=""){if(this.isRunning(e))return d`<p class="hint slow">${a("working")}</p>`;let n=this.problems.get(e);return n?d`<div class="notice" data-spot=${e}>
${k("error",[n.text,te(n.detail)])}
</div>`:u}},Ei=5e3,T=class extends M{constructor(){super(...arguments);this.subject="";this.follows="news";this.loads=0;this.hear=()=>{(this.follows!=="nothing"||this.failure)&&this.refresh()}}connectedCallback(){super.connectedCallback(),P.events.addEventListener("news",this.hear),this.timer=window.setInterval(()=>{(this.follows==="everything"||this.failure&&this.follows==="news")&&!document.hidden&&this.refresh()},Ei),this.refresh()}disconnectedCallback(){super.disconnectedCallback(),P.events.removeEventListener("news",this.hear),clearInterval(this.timer)}show(e){this.loads++,[this.data,this.failure]=[e,void 0]}async refresh(){let e=++this.loads;try{let n=await this.load();e===this.loads&&this.show(n)}catch(n){e===this.loads&&(this.failure=We(n))}}render(){let{data:e,failure:n}=this,i=n?.code==="offline"||n?.code==="unanswered",o=n&&k("error",i?a("failure.offline"):[n.message,te(n.detail)]);return e===void 0?o??d`<p class="empty" role="status">${a("loading")}</p>`:d`${i?u:o}${this.view(e)}`}};p([A()],T.prototype,"subject",2),p([b()],T.prototype,"data",2),p([b()],T.prototype,"failure",2);var F=class extends T{constructor(){super(...arguments);this.unsaved=[]}get settings(){return Object.assign({},this.data.settings,...this.unsaved)}get form(){return{settings:this.settings,save:this.save.bind(this),write:this.write.bind(this),notice:this.notice.bind(this)}}async store(e,n){let i=await v(e,n);this.show({...this.data,settings:i}),this.refresh()}write(e,n,i){return this.attempt(a("not_saved_item",{name:e}),()=>this.store(n,i),e)}async save(e,n){let i=Cn(this.settings,n);this.unsaved.push(n),await this.write(e,"settings/update",{settings:n,seen:i}),this.unsaved=this.unsaved.filter(o=>o!==n),this.requestUpdate()}},Cn=(s,t)=>Object.fromEntries(Object.entries(s).filter(([e])=>e in t));var vs="important",zi=" !"+vs,Mt=X(class extends J{constructor(s){if(super(s),s.type!==K.ATTRIBUTE||s.name!=="style"||s.strings?.length>2)throw Error("The `styleMap` directive must be used in the `style` attribute and must be the only part in the attribute.")}render(s){return Object.keys(s).reduce((t,e)=>{let n=s[e];return n==null?t:t+`${e=e.includes("-")?e:e.replace(/(?:^(webkit|moz|ms|o)|)(?=[A-Z])/g,"-$&").toLowerCase()}:${n};`},"")}update(s,[t]){let{style:e}=s.element;if(this.ft===void 0)return this.ft=new Set(Object.keys(t)),this.render(t);for(let n of this.ft)t[n]==null&&(this.ft.delete(n),n.includes("-")?e.removeProperty(n):e[n]=null);for(let n in t){let i=t[n];if(i!=null){this.ft.add(n);let o=typeof i=="string"&&i.endsWith(zi);n.includes("-")||o?e.setProperty(n,o?i.slice(0,-11):i,o?vs:""):e[n]=i}}return D}});function bs(s){let t,e=!1;s.addEventListener("pointerdown",i=>{e=!!t&&i.timeStamp-t.timeStamp<600&&Math.hypot(i.clientX-t.clientX,i.clientY-t.clientY)<24});let n=i=>{i.detail!==0&&(t=i,!(!e&&i.detail===1)&&(i.preventDefault(),i.stopPropagation()))};s.addEventListener("click",n,{capture:!0})}var Be=class{constructor(t){this.host=t;this.ready=!1;this.pageHeight=0;this.observer=new ResizeObserver(()=>this.measure());this.restart=()=>{let t=e=>{this.ready=e,this.host.requestUpdate()};clearTimeout(this.timer),this.timer=window.setTimeout(()=>t(!0),800),this.ready&&t(!1)};t.addController(this)}hostConnected(){this.observer.observe(this.host.closest("main")),document.addEventListener("visibilitychange",this.restart)}hostDisconnected(){this.observer.disconnect(),document.removeEventListener("visibilitychange",this.restart),clearTimeout(this.timer)}hostUpdated(){this.measure()}measure(){let t=this.host.querySelector(".actions")?.getBoundingClientRect(),e=this.host.closest("main")?.getBoundingClientRect();if(!t||!e)return;let n=t.top-e.top;(this.top===void 0||Math.abs(n-this.top)>1||e.height<this.pageHeight-1)&&this.restart(),[this.top,this.pageHeight]=[n,e.height]}};var ws={applied:"success",needs_restart:"warning",pending_approval:"warning",outcome_unknown:"warning",void:"warning",running:"info",scheduled:"info",failed:"error",denied:"error"},Ti={added:"success",changed:"info",removed:"error"},Pi={"+":"added","-":"removed","@":"place","=":"object"},ys=6,Wt=({status:s,undone_by:t})=>t?R("plain",a("status.undone")):R(ws[s]??"plain",q("status",s));function Sn({status:s,decided_by:t,allowed_by:e}){let n=s==="denied"?"denied":"approved";return t?a(`change.${n}_by`,{name:t}):e?.length?a("change.allowed_by",{name:e.join(", ")}):""}var vt=({due:s})=>s?a("change.due",{when:H(s)}):"",Ge=(s,t="")=>k(ws[s.status]??"info",d`<b>${q("outcome",s.status)}</b>
${s.cause?d`<span class="line">${s.cause}</span>`:u}
${S(s.status==="scheduled"&&vt(s),Sn(s),t)}
${te(s.detail)}`),_s=s=>s==="does"?u:R(Ti[s],a(`change.${s}`));function ks({lines:s=[],title:t=""}){if(s.length===1&&s[0].how==="does"&&s[0].text===t)return u;let e=s.every(i=>i.about===s[0].about&&t.includes(i.about)),n=s.map(({how:i,about:o,text:r},l)=>{let c=!e&&o&&o!==s[l-1]?.about;return d`<li>
${c?d`<h3>${o}</h3>`:u}
<p class="sentence">${_s(i)} ${r}</p>
</li>`});return n.length?d`<div class="words">${Re(n,ys)}</div>`:u}function Ri(s){let t=s.map(n=>`“${n}”`),e=n=>a("change.route",{route:n.join(" → ")});return t.length<=3?S(e(t)):O(e([t[0],"…",t.at(-1)]),S(t.join(" → ")))}function $s(s,{reaches:t=[],title:e}){let n=t.map(({how:i,text:o,route:r=[],why:l})=>{let c=r.every(m=>e?.includes(m));return d`<li class="row">
${Y("shield-alert-outline")}
<div class="grow">
${_s(i)} <b>${o}</b> ${S(l)} ${c?u:Ri(r)}
</div>
</li>`});return n.length?d`<h3>${s}</h3>
<div class="reach">${Re(n,ys)}</div>`:u}function Ni(s){let t={"--indent":`${Math.min(s.slice(1).search(/\S|$/)+3,20)}ch`};return d`<div class=${Pi[s[0]]??""} style=${Mt(t)}>${s}</div>`}function ji({target:s}){let t=s.querySelector("pre"),e=t.querySelector(".added, .removed");e&&(t.scrollTop=e.offsetTop-t.clientHeight/2)}function xs({diff:s,arguments:t}){return s?d`<details @toggle=${ji}>
<summary>${a("change.diff")}</summary>
${Me(s.split(`
`).map(Ni))}
</details>`:t?O(a("change.arguments"),Me(JSON.stringify(t,null,2))):u}function Vt(s,t=""){let e={...s,title:t},n=a(e.status==="denied"?"change.refused_for":"change.would_wait_for"),i=[e.cause??q("outcome",e.status),te(e.detail)],o=e.status==="unchanged"?k("info",a("change.unchanged")):k("error",i);return d`${e.status==="dry_run"?u:o} ${ks(e)}
${$s(n,e)} ${xs(e)}`}function Bt(s,t=u){let e=a(s.status==="pending_approval"?"change.waits_for":"change.waited_for"),n=d`<h3>${a("change.reason",{name:s.by})}</h3>
<blockquote>${s.reason}</blockquote>`;return d`${ks(s)} ${t} ${$s(e,s)}
${s.reason?n:u} ${xs(s)}`}var ie=s=>s.status==="pending_approval",Fe=class extends M{constructor(){super(...arguments);this.room=0;this.isSimulated=!1;this.steady=new Be(this)}willUpdate(e){let n=e.get("change");(!this.asked||ie(this.change))&&(this.asked=this.change),this.isSimulated||=!!(this.change.simulating||this.change.difference),n&&!ie(n)&&ie(this.change)&&this.steady.restart()}async decide(e,n=!1){this.room=this.querySelector(".decision").getBoundingClientRect().height,await this.act(a("not_done"),async()=>{let{change_id:i}=this.change;try{this.change=await v("changes/decide",{change_id:i,approve:e,always:n}),this.always=n?!!this.change.always_saved:void 0}catch(o){if(We(o).code!=="conflict"||(this.change=await v("changes/get",{change_id:i}),ie(this.change)))throw o}}),ke(P.events,"news")}difference(){let{difference:e=this.asked.difference,simulating:n}=this.change,i=n&&ie(this.change)?a("approvals.simulating"):"";return this.isSimulated?d`<p class="difference">${e??i}</p>`:u}choices(){let{obstacle:e,expires:n}=this.asked,i=this.busy||!this.steady.ready||!ie(this.change),o=i||!!e,r=n?`${a("expires",{when:mt(n)})}. `:"";return d`<div class=${ie(this.change)?"":"unseen"}>
<div class="actions">
${_(a("approvals.deny"),()=>this.decide(!1),"danger",i)}
${_(a("approvals.always"),()=>this.decide(!0,!0),"",o)}
${_(a("approvals.approve"),()=>this.decide(!0),"filled",o)}
</div>
${e?k("warning",e):$(r+a("approvals.always_about"))}
${ie(this.change)?this.notice():u}
</div>`}render(){let{change:e,asked:n,always:i}=this,o=i===void 0?"":a(i?"approvals.always_saved":"approvals.always_not_saved");return d`<section class="card">
<div class="head">
<small>${a("approvals.asks",{name:n.by})} · ${H(n.at)}</small>
${Wt(e)}
</div>
<h2>${n.title}</h2>
${n.due?d`<p class="lead">${vt(n)}</p>`:u}
${Bt(n,this.difference())}
<div class="decision" style=${Mt({minHeight:`${this.room}px`})}>
${ie(n)?this.choices():u}
<div aria-live="polite">${ie(e)?u:Ge(e,o)}</div>
</div>
</section>`}};p([A({attribute:!1})],Fe.prototype,"change",2),p([b()],Fe.prototype,"always",2),Fe=p([y("steward-request")],Fe);var qi=["pending_approval","running","scheduled"],Gt=class extends T{constructor(){super(...arguments);this.follows="everything"}async load(){let e=l=>v("changes/get",{change_id:l});if(this.subject)return[await e(this.subject)];let n=await v("changes/waiting"),i=this.data??[],o=i.filter(l=>qi.includes(l.status)&&!n.some(({change_id:c})=>c===l.change_id)),r=await Promise.all(o.map(l=>e(l.change_id)));return[...new Map([...i,...n,...r].map(l=>[l.change_id,l])).values()]}view(e){return e.length?d`${V(e,n=>n.change_id,n=>d`<steward-request .change=${n}></steward-request>`)}
${this.subject?Ue(a("approvals.all"),`${ge}/approvals`):u}`:d`<div class="empty large">
${Y("shield-check-outline")}
<h2>${a("approvals.none")}</h2>
<p>${a("approvals.none_about")}</p>
</div>`}};Gt=p([y("steward-approvals")],Gt);var As=new Map,Cs=[],Ss=(s,t)=>s==="categories"&&(t.id==="diagnostic"||t.id==="config")?{...t,name:a(`policy.unlist_${t.id}`),detail:void 0}:t,bt=(s,t)=>As.set(`${s}/${t.id}`,t),$e=(s,t)=>Ss(s,As.get(`${s}/${t}`)??{id:t,name:t}),fe=(s,t)=>Cs.some(e=>e.sort===s&&e.id===t);async function ae(){let s=await v("names/used");for(let[t,e]of Object.entries(s.names))for(let[n,i]of Object.entries(e))bt(t,{...i,id:n});return Cs=s.unmatched}async function Ft(s,t){let e=await v("names/resolve",{sort:s,text:t});return{...e,candidates:e.candidates.map(n=>Ss(s,n))}}var wt=["read","control","build"];async function En(s){if(!s.reportValidity())return!1;for(let t of s.querySelectorAll("steward-chips"))if(!await t.addTyped())return!1;return!0}var Li=s=>s.target.closest("button")&&s.preventDefault(),W=(s,t)=>d`<div class="footer">
${s}
<div class="actions" @mousedown=${Li}>${t}</div>
</div>`,xe=(s,t)=>d`<button class="filled" ?disabled=${t}>${s}</button>`;function oe(s,t){return d`<form @submit=${async n=>{n.preventDefault(),await En(n.target)&&t()}}>${s}</form>`}var Kt=(s,t,e,n,i=u)=>d`<p>${s}</p>
${W(i,[_(a("cancel"),n),_(t,e,"filled danger")])}`;var Es=s=>s===void 0?"":a("chips.count",{count:s}),Q=class extends M{constructor(){super(...arguments);this.label="";this.items=[];this.set=()=>{};this.typed="";this.offered=[];this.active=-1;this.focused=!1;this.listId=`offered-${_e()}`}async search(e){return this.sort?Ft(this.sort,e):{match:e,candidates:e?[{id:e,name:e}]:[],total:1}}async suggest(e){[this.typed,this.active]=[e,-1];let n=await this.search(e.trim()).catch(()=>{});e===this.typed&&(this.offered=n?.candidates.filter(i=>!this.items.includes(i.id))??[])}add(e){this.sort&&bt(this.sort,e),[this.typed,this.offered,this.active]=["",[],-1],this.forget(),this.items.includes(e.id)||this.set([...this.items,e.id])}async addTyped(){let e=this.typed.trim();if(!e)return!0;let n=await this.attempt(a("chips.not_added_item",{name:e}),async()=>{let{match:i,candidates:o}=await this.search(e);if(!i)throw new Z(a(o.length?"chips.unclear":"chips.unknown"));this.add(o.find(r=>r.id===i)??{id:i,name:e})});return n&&(this.closest("details")?.setAttribute("open",""),this.querySelector("input").focus()),!n}press(e){let{offered:n,active:i}=this;if(e.key==="Enter")n[i]?this.add(n[i]):this.addTyped();else if(e.key==="ArrowDown")n.length?this.active=Math.min(i+1,n.length-1):this.suggest(this.typed);else if(e.key==="ArrowUp")this.active=Math.max(i-1,-1);else if(e.key==="Escape"&&n.length)this.offered=[];else return;e.preventDefault()}updated(){this.querySelector("[aria-selected=true]")?.scrollIntoView({block:"nearest"})}option(e,n){return d`<li
role="option"
id="${this.listId}-${n}"
aria-selected=${n===this.active}
@click=${()=>this.add(e)}
>
${e.name}${S(e.detail,Es(e.count),this.sort==="entities"&&e.id!==e.name&&e.id)}
</li>`}chip(e){let{name:n,count:i}=$e(this.sort??"",e),o=fe(this.sort??"",e),r=o?a("chips.unmatched"):Es(i),l=()=>this.set(G(this.items,e,!1));return d`<span class="chip ${o?"error":""}" title=${e}>
<span>${n} ${r?d`<small>${r}</small>`:u}</span>
${I("close",a("remove_item",{name:n}),l)}
</span>`}render(){let e=this.focused&&this.offered.length>0,n=!this.focused&&this.typed.trim()!=="",i=o=>(this.forget(),this.suggest(B(o)));return d`<div class="combo">
<label>
<span>${this.label}</span>
<input
role="combobox"
autocomplete="off"
autocapitalize="none"
enterkeyhint="enter"
maxlength="200"
aria-expanded=${e}
aria-controls=${this.listId}
aria-activedescendant=${e&&this.active>=0?`${this.listId}-${this.active}`:u}
aria-invalid=${n}
placeholder=${a("type_to_add")}
.value=${me(this.typed)}
@input=${i}
@click=${()=>this.suggest(this.typed)}
@keydown=${this.press}
@focus=${()=>this.focused=!0}
@blur=${()=>this.focused=!1}
/>
</label>
<span class="state error">${n?a("chips.not_added"):""}</span>
${this.notice()}
<ul
role="listbox"
tabindex="-1"
id=${this.listId}
aria-label=${a("policy.suggested")}
?hidden=${!e}
@mousedown=${o=>o.preventDefault()}
>
${this.offered.map((o,r)=>this.option(o,r))}
</ul>
</div>
<div class="chips">
${V(this.items,o=>o,o=>this.chip(o))}
</div>`}};p([A()],Q.prototype,"label",2),p([A()],Q.prototype,"sort",2),p([A({attribute:!1})],Q.prototype,"items",2),p([A({attribute:!1})],Q.prototype,"set",2),p([b()],Q.prototype,"typed",2),p([b()],Q.prototype,"offered",2),p([b()],Q.prototype,"active",2),p([b()],Q.prototype,"focused",2),Q=p([y("steward-chips")],Q);var Ke=(s,t,e,n,i)=>d`<div class="field">
<steward-chips .label=${s} .sort=${t} .items=${e} .set=${n}></steward-chips>
${$(i)}
</div>`;var zs=["entities","areas","labels","categories"],Ze=(s,t)=>d`<div class="grid">
${zs.map(e=>Ke(a(`match.${e}`),e,s[e],n=>t({...s,[e]:n})))}
</div>`,Zt=(s,t)=>d`${Ze(s.hide,e=>t({...s,hide:e}))}
<details ?open=${zs.some(e=>s.allow[e].length)}>
<summary>${a("policy.allow")}</summary>
${$(a("policy.allow_about"))} ${Ze(s.allow,e=>t({...s,allow:e}))}
</details>
${j(a("policy.exposed_only"),"",s.exposed_only,e=>t({...s,exposed_only:e}))}`;var Oi=["webhook","key","oauth"],Ts={entities:[],areas:[],labels:[],categories:[]},Ps={name:"",profile:"control",expires:null,compact:!1,cameras:!1,code:!1,visibility:{hide:Ts,allow:Ts,exposed_only:!1}},zn=()=>wt.map(s=>[s,a(`profile.${s}`)]),Tn=(s,t)=>C(a("client.profile"),N(zn(),s,e=>t(e)),a(`profile.${s}_about`)),ve=class extends T{constructor(){super(...arguments);this.changes={};this.auth="webhook";this.seen={};this.redirects="";this.once=_e()}load(){return ae()}get draft(){return{...this.client??Ps,...this.changes}}set(e){return n=>{this.seen={[e]:this.draft[e],...this.seen},this.changes={...this.changes,[e]:n}}}fields(e){let{client:n,changes:i,seen:o,auth:r}=this,l=`${e}-${this.once}`,c=r==="oauth"?this.redirects.match(/\S+/g)??[]:void 0;if(!n)return{profile:Ps.profile,...i,auth:r,redirect_uris:c,once:l};let{client_id:m}=n;return e==="revoke"?{client_id:m,once:l}:{client_id:m,...i,seen:o,...e==="rotate"&&{once:l}}}async send(e){if((await this.act(a(e==="revoke"?"not_done":"not_saved"),async()=>{let r=await v(`clients/${e}`,this.fields(e)),l=e==="create"||e==="rotate";this.done(l?{auth:this.auth,...this.draft,...r}:void 0)}))?.code!=="conflict"||!this.client)return;let{visibility:i,...o}=Cn(this.client,this.changes);this.seen={...this.seen,...o}}ask(e){this.doubt=e,this.forget()}authFields(){let e=Oi.map(i=>[i,a(`auth.${i}`)]),n=Ne(this.redirects,i=>this.redirects=i);return d`${C(a("client.auth"),N(e,this.auth,i=>this.auth=i),a(`auth.${this.auth}_about`))}
${this.auth==="oauth"?C(a("client.redirects"),n,a("client.redirects_about")):u}`}view(){let{draft:e,client:n,doubt:i}=this;if(i){let c=a(`client.${i}_about`,{name:n.name});return Kt(c,a(`client.${i}`),()=>this.send(i),()=>this.ask(),this.notice())}let o=async()=>await En(this.querySelector("form"))&&this.ask("rotate"),r=[_(a("client.revoke"),()=>this.ask("revoke"),"danger"),_(a("client.rotate"),o)],l=d`${C(a("name"),It(e.name,this.set("name")))}
${Tn(e.profile,this.set("profile"))} ${n?u:this.authFields()}
${C(a("client.expires"),Ie(e.expires,this.set("expires")))}
${j(a("client.compact"),a("client.compact_about"),e.compact,this.set("compact"))}
${j(a("client.cameras"),a("client.cameras_about"),e.cameras,this.set("cameras"))}
${e.profile==="read"?u:j(a("client.code"),a("client.code_about"),e.code,this.set("code"))}
${O(a("policy.hidden"),Zt(e.visibility,this.set("visibility")))}
${W(this.notice(),[n?r:u,xe(a(n?"save":"add"),this.busy)])}`;return oe(l,()=>this.send(n?"update":"create"))}};p([A({attribute:!1})],ve.prototype,"client",2),p([A({attribute:!1})],ve.prototype,"done",2),p([b()],ve.prototype,"changes",2),p([b()],ve.prototype,"auth",2),p([b()],ve.prototype,"doubt",2),ve=p([y("steward-client-form")],ve);var yt=class extends T{constructor(){super(...arguments);this.changes={};this.follows="nothing";this.steady=new Be(this)}load(){return v("oauth/request",{request_id:this.subject})}get known(){let{clients:e}=this.data,n=this.changes.client_id??e[0]?.client_id;return e.find(i=>i.client_id===n)}get answer(){let{client_name:e,profile:n}=this.data;return{name:e.slice(0,64),profile:this.known?.profile??n,expires:null,...this.changes}}edit(e){this.changes={...this.changes,...e}}decide(e){let{known:n}=this,{name:i,profile:o,expires:r}=this.answer,l=n?{client_id:n.client_id,...n.expired&&{expires:r}}:{name:i,as_new:!0};return this.act(a("not_done"),async()=>{let c={request_id:this.subject,approve:e,...e&&{profile:o,...l}};location.assign((await v("oauth/decide",c)).redirect)})}clientField({clients:e,identified_by:n}){let i=e.map(l=>[l.client_id,l.name]);n!=="preset"&&i.push(["",a("authorize.new")]);let o=l=>this.changes={client_id:l},r=a(this.known?"authorize.same_about":"authorize.new_about");return C(a("authorize.client"),N(i,this.known?.client_id??"",o),r)}warnings({name:e,profile:n,expired:i,expires:o,sign_ins:r}){let l=wt.indexOf(this.answer.profile)>wt.indexOf(n),c=()=>[k("warning",a("authorize.expired",{name:e,when:H(o)})),C(a("client.expires"),Ie(this.answer.expires,m=>this.edit({expires:m})))];return d`${l&&r?k("warning",a("authorize.raised",{name:e})):u}
${i?c():u}`}view(e){let{client_name:n,identified_by:i,redirect_host:o}=e,{known:r,answer:l}=this,c=this.busy||!this.steady.ready,m=d`<p class="lead">${a("authorize.redirect")} <b>${o}</b></p>
${k(i==="preset"?"info":"warning",`${a(`authorize.${i}`)} ${a("authorize.caution")}`)}
${e.clients.length?this.clientField(e):u}
${r?u:C(a("name"),It(l.name,g=>this.edit({name:g})))}
${Tn(l.profile,g=>this.edit({profile:g}))}
${r?this.warnings(r):u}
${W(u,[_(a("approvals.deny"),()=>this.decide(!1),"danger",c),xe(a(r?.expired?"authorize.renew":"authorize.allow"),c)])}
${this.notice()}`;return x(a("authorize.title",{name:n}),oe(m,()=>this.decide(!0)))}};p([b()],yt.prototype,"changes",2),yt=p([y("steward-authorize")],yt);var Je="home-assistant",Jt=s=>JSON.stringify(s,null,2),Ns=s=>`'${s.replaceAll("'","'\\''")}'`,Pn=s=>s?{headers:{Authorization:`Bearer ${s}`}}:{},Di=s=>s?` --header ${Ns(`Authorization: Bearer ${s}`)}`:"",Rs=s=>(t,e,n)=>`${s} mcp add --scope user --transport http ${Je} ${Ns(t)}${Di(n)}`;function Hi(s,t,e){let n=["-y","mcp-remote",s];s.startsWith("http:")&&n.push("--allow-http"),t!=="oauth"&&n.push("--no-oauth"),e&&n.push("--header","Authorization:${AUTHORIZATION}");let i=e?{AUTHORIZATION:`Bearer ${e}`}:void 0;return Jt({mcpServers:{[Je]:{command:"npx",args:n,env:i}}})}var Rn=[{name:"Claude",steps:"steps.claude",hosted:!0},{name:"Claude Desktop",steps:"steps.desktop",file:"claude_desktop_config.json",text:Hi},{name:"Claude Code",steps:"steps.terminal",text:Rs("claude")},{name:"ChatGPT",steps:"steps.chatgpt",hosted:!0},{name:"Codex",steps:"steps.file",file:"~/.codex/config.toml",text:(s,t,e)=>`[mcp_servers.${Je}]
url = ${JSON.stringify(s)}`+(e?`
http_headers = { Authorization = "Bearer ${e}" }`:"")},{name:"Gemini CLI",steps:"steps.gemini",text:Rs("gemini")},{name:"VS Code",steps:"steps.vscode",text:(s,t,e)=>Jt({servers:{[Je]:{type:"http",url:s,...Pn(e)}}})},{name:"Cursor",steps:"steps.file",file:"~/.cursor/mcp.json",text:(s,t,e)=>Jt({mcpServers:{[Je]:{url:s,...Pn(e)}}})},{name:"OpenCode",steps:"steps.opencode",file:"~/.config/opencode/opencode.json",text:(s,t,e)=>{let i={type:"remote",url:s,oauth:t==="oauth"?void 0:!1,...Pn(e)};return Jt({mcp:{servers:{[Je]:i}}})}},{name:"Open WebUI",steps:"steps.openwebui"},{name:"Valet",steps:"steps.any"}],Yt={name:"other",steps:"steps.any"};var Nn=[...Rn,Yt],Ui=s=>Rn.filter(t=>s.toLowerCase().includes(t.name.toLowerCase())).sort((t,e)=>e.name.length-t.name.length).at(0);function Ii(s){let{protocol:t,hostname:e}=new URL(s);return t==="https:"||["localhost","127.0.0.1","[::1]"].includes(e)}var re=class extends M{constructor(){super(...arguments);this.addresses={};this.picked="";this.appName="";this.place="";this.copied=""}connectedCallback(){super.connectedCallback(),Nn.some(e=>e.name===this.picked)&&this.choose(this.picked)}async choose(e){let{client_id:n}=this.client;if(this.appName=e,!n)return;let i=a("not_saved_item",{name:a("setup.app")});await this.attempt(i,()=>v("clients/update",{client_id:n,app:e}))}async copy(e,n){if(getSelection()?.selectAllChildren(n),navigator.clipboard)await navigator.clipboard.writeText(e);else if(!document.execCommand("copy"))return;this.copied=e}copyable(e,n,i){if(!i)return u;let o=()=>this.act(a("not_done"),()=>this.copy(i,this.querySelector(`#${e}`))),r=this.copied===i;return d`<h3>${n}</h3>
<div class="copyable">
<pre id=${e}>${i}</pre>
${I(r?"check":"content-copy",a(r?"copied":"copy",{name:n}),o)}
</div>`}render(){let{client:e}=this,{auth:n}=e,i=Nn.find(z=>z.name===(this.appName||e.app))??Ui(e.name),o=i??Yt,r={...this.addresses};Object.values(r).includes(location.origin)||(r.browser=location.origin),n==="oauth"&&delete r.lan;let l=Object.keys(r).filter(z=>n!=="oauth"||Ii(r[z])),c=!o.hosted&&l.includes("local")?"local":l[0]??Object.keys(r)[0],m=this.place in r?this.place:c,g=r[m]+e.path,h=n==="key"?e.key??"YOUR_KEY":void 0,f=Nn.map(z=>[z.name,z===Yt?a("setup.other"):z.name]);i||f.unshift(["",a("setup.choose")]);let w=Object.keys(r).map(z=>[z,q("place",z)]),E=o.hosted&&(m==="local"||!g.startsWith("https:"));return d`<div class="grid">
${C(a("setup.app"),N(f,i?.name??"",z=>this.choose(z)))}
${C(a("setup.address"),N(w,m,z=>this.place=z))}
</div>
${this.notice()}
${E?k("warning",a("setup.needs_public",{app:o.name})):u}
${o.hosted||l.includes(m)?u:k("warning",a("setup.needs_https"))}
${o.hosted&&h?k("warning",a("setup.no_key",{app:o.name})):u}
<p>${a(i?.steps??"setup.choose_about",{file:o.file??""})}</p>
${this.copyable("text",o.name,o.text?.(g,n,h))}
${this.copyable("url","URL",g)} ${this.copyable("key",a("auth.key"),e.key)}
${this.copyable("oauth-id",a("setup.client_id"),e.oauth_client_id)}
${this.copyable("oauth-secret",a("setup.client_secret"),e.oauth_client_secret)}
${this.copyable("redirects",a("client.redirects"),e.redirect_uris?.join(`
`))}
${e.key||e.oauth_client_secret?k("info",a("setup.once")):u}
${$(a(`setup.about_${n}`))}`}};p([A({attribute:!1})],re.prototype,"client",2),p([A({attribute:!1})],re.prototype,"addresses",2),p([A()],re.prototype,"picked",2),p([b()],re.prototype,"appName",2),p([b()],re.prototype,"place",2),p([b()],re.prototype,"copied",2),re=p([y("steward-setup")],re);var Mi={webhook:"link-variant",key:"key-variant",oauth:"account-key"},js=5,je=class extends T{constructor(){super(...arguments);this.allRequests=!1;this.follows="everything"}load(){return Promise.all([v("clients/list"),v("connection/check"),v("requests/list"),v("settings/get")])}client(e){let{name:n,auth:i,expires:o,expired:r,last_seen:l}=e,c=l?a("client.seen",{when:mt(l)}):a("client.never_seen");return d`<li class="row">
${Y(Mi[i])}
<span class="grow">
${n} ${R("info",a(`profile.${e.profile}`))}
${r?R("error",a("status.expired")):u}
${S(a(`auth.${i}`),c,o&&!r&&a("expires",{when:mt(o)}))}
</span>
${_(a("client.set_up"),()=>this.wayIn=e)}
${I("pencil",a("edit_item",{name:n}),()=>this.editing=e)}
</li>`}check({addresses:e,obstacles:n}){let i=n.map(({cause:o,value:r})=>k(o==="proxy_refused"?"error":"warning",[q("check",o),o==="proxy_refused"?te(r):S(r)]));return d`${i.length?i:k("success",a("check.fine"))}
<dl>
${Object.entries(e).map(([o,r])=>d`<dt>${q("place",o)}</dt>
<dd><code>${r}</code></dd>`)}
</dl>
${$(a("check.about"))}`}requests(e){if(!e.length)return U(a("requests.none"));let n=e.filter(r=>r.status>=400).slice(0,js),i=e.filter((r,l)=>this.allRequests||l<js||n.includes(r)),o=i.map(r=>d`<li class="row">
<span class="grow">
${r.client??a("requests.unknown")}
${r.reason?d`<span class="line">${r.reason}</span>`:u}
${S(H(r.at),q("route",r.route),r.forwarded&&a("requests.forwarded"),r.status>=400&&`HTTP ${r.status}`)}
</span>
${r.status<400?R("success",a("call.ok")):R("error",a("call.denied"))}
</li>`);return d`<ul>
${o}
</ul>
${i.length<e.length?_(a("more"),()=>this.allRequests=!0):u}`}editor(e,n){let i=e==="new"?void 0:n.find(r=>r.client_id===e.client_id)??e,o=r=>[this.editing,this.wayIn]=[void 0,r];return ne(i?.name??a("client.add"),d`<steward-client-form .client=${i} .done=${o}></steward-client-form>`,()=>this.editing=void 0)}setup(e,{addresses:n}){return ne(a("setup.title",{name:e.name}),d`<steward-setup .client=${e} .addresses=${n}></steward-setup>`,()=>this.wayIn=void 0)}view([e,n,i,{reviewed:o}]){let r={name:"OAuth",auth:"oauth",path:"/api/mcp_steward/mcp"},l=k("info",Ue(a("welcome.open"),`${ge}/welcome`));return d`${o?u:l}
${x(a("client.title"),d`${e.length?d`<ul>
${e.map(c=>this.client(c))}
</ul>`:U(a("client.none"))}
<div class="row">
<small class="grow">${a("client.self_service")}</small>
${_(a("client.use_oauth"),()=>this.wayIn=r)}
</div>`,_(a("client.add"),()=>this.editing="new","filled"))}
${x(a("check.title"),this.check(n))}
${x(a("requests.title"),this.requests(i))}
${this.editing?this.editor(this.editing,e):u}
${this.wayIn?this.setup(this.wayIn,n):u}`}};p([b()],je.prototype,"editing",2),p([b()],je.prototype,"wayIn",2),p([b()],je.prototype,"allRequests",2),je=p([y("steward-connect")],je);var Ye=class extends T{constructor(){super(...arguments);this.follows="nothing";this.make=()=>this.act(a("not_done"),async()=>{this.made=await ft(this.write.tool,this.write.arguments),this.made.status==="pending_approval"&&se(`approvals/${this.made.change_id}`)})}load(){return ft(this.write.tool,{...this.write.arguments,dry_run:!0})}view(e){let{made:n,write:i}=this,o=this.busy||e.status!=="dry_run";return d`${i.caveat?k("warning",i.caveat):u}
${Vt(e,i.title)}
${W(n?Ge(n):this.notice(),n?_(a("done"),xn,"filled"):_(i.confirm,this.make,"filled",o))}`}};p([A({attribute:!1})],Ye.prototype,"write",2),p([b()],Ye.prototype,"made",2),Ye=p([y("steward-preview")],Ye);var Qe=(s,t)=>ne(s.title,d`<steward-preview .write=${s}></steward-preview>`,t);var qs=50,Ls=3,qe=class extends T{constructor(){super(...arguments);this.tidiness=!1;this.shown=qs;this.wasAside=new Map;this.check=()=>this.act(a("health.not_checked"),async()=>{let e=await v("findings/list",{tidiness:this.tidiness,refresh:!0});this.show(e)})}async load(){let e=await v("findings/list",{tidiness:this.tidiness});return e.stale&&!this.data&&this.check(),e}putAside({key:e,aside:n}){this.wasAside.has(e)||this.wasAside.set(e,n);let i=async()=>{await v("findings/put_aside",{key:e,aside:!n}),await this.refresh()};return this.act(a("not_saved"),i,e)}finding(e){let{key:n,severity:i,title:o,text:r,place:l,also:c=[],near:m,detail:g,aside:h,fix:f}=e,w=this.data.suggestions?.includes(e),E=f&&f.mends<f.of?a("health.partial",{mends:f.mends,of:f.of}):"",z={tool:"ha_apply",arguments:{changes:f?.changes,reason:r}},nt=()=>this.fixing={...z,title:o,caveat:E,confirm:a(w?"health.create":"health.apply")},xt=a("health.also",{others:c.join(", ")});return d`<li>
<div class="row wrap finding">
<div class="grow">
${h?R("plain",a("health.aside")):R(i,q("severity",i))}
<b>${o}</b>
<span class="line">${r}</span>
${S(m?.length&&a("health.near",{names:m.join(", ")}))} ${S(l)}
${S(c.length&&c.length<=Ls&&xt)} ${S(E)}
${te(g)}
${c.length>Ls?O(a("health.also_count",{count:c.length}),$(c.join(", "))):u}
</div>
<div class="buttons">
${f?_(a(w?"health.preview":"health.fix"),nt):u}
${_(a(h?"health.bring_back":"health.put_aside"),()=>this.putAside(e),"plain")}
</div>
</div>
${this.notice(n)}
</li>`}rows(e){let n=V(e.slice(0,this.shown),i=>i.key,i=>this.finding(i));return d`${L(n)}
${e.length>this.shown?_(a("more"),()=>this.shown+=qs):u}`}view({at:e,findings:n,suggestions:i=[],skipped:o=[]}){let r=w=>this.wasAside.get(w.key)??w.aside,[l,c]=[n,i].map(w=>w.filter(E=>!r(E))),m=[...n,...i].filter(r),g=w=>(this.tidiness=w,this.attempt("",()=>this.refresh())),h=this.isRunning(),f=()=>(this.fixing=void 0,this.check());return d`${j(a("health.tidiness"),"",this.tidiness,g)}
<div class="row">
<small class="grow"
>${h?a("health.checking"):a("health.checked",{when:H(e),count:l.length})}</small
>
${_(a("health.again"),this.check,"",h)}
</div>
${h?u:this.notice()}
${l.length?this.rows(l):k("success",a("health.none"))}
${c.length?d`<h3>${a("policy.suggested")}</h3>
${this.rows(c)}`:u}
${m.length?O(a("health.aside_count",{count:m.length}),this.rows(m)):u}
${o.map(w=>k("info",w))}
${this.fixing?Qe(this.fixing,f):u}`}};p([b()],qe.prototype,"fixing",2),p([b()],qe.prototype,"tidiness",2),p([b()],qe.prototype,"shown",2),qe=p([y("steward-findings")],qe);var jn=s=>s?R("success",a("scenarios.passes")):R("error",a("scenarios.fails"));function Wi({checks:s,notes:t,timeline:e}){let n=s.filter(o=>!o.passed).map(o=>d`<span class="line">${o.text}</span>`),i=e.map(({at:o,sort:r,text:l,by:c})=>d`<li class="row">
<span class="grow"
>${l}${S(we(o),c,r==="input"&&a("scenarios.input"))}</span
>
${r==="passed"||r==="failed"?jn(r==="passed"):u}
</li>`);return d`${n.length?k("warning",n):u}
${O(a("scenarios.details"),[s.map(o=>d`<p>${jn(o.passed)} ${o.text}</p>`),t.map(o=>$(o)),L(i)])}`}var _t=class extends T{async load(){let t=await v("scenarios/list");return this.data||this.runAll(t.filter(e=>e.stale||!e.result)),t}async send(t,e){let n=await v(`scenarios/${t}`,e);this.show(this.data.map(i=>i.id===n.id?n:i))}run({id:t}){return this.act(a("scenarios.not_run"),()=>this.send("run",{scenario_id:t}),`run ${t}`)}runAll(t){return this.act("",async()=>{for(let e of t)this.isConnected&&await this.run(e)})}scenario(t){let{id:e,name:n,locked:i,stale:o,result:r}=t,l=`${a("scenarios.locked")}: ${n}`,c=f=>this.attempt(a("not_saved_item",{name:l}),()=>this.send("lock",{scenario_id:e,locked:f}),`lock ${e}`),m=a("remove_item",{name:n}),g={tool:"ha_apply",arguments:{changes:[{op:"delete",kind:"scenario",id:e}]}},h=()=>this.removing={...g,title:m,confirm:a("remove")};return d`<li>
<div class="row wrap">
<span class="grow">
${r?jn(r.passed):u} <b>${n}</b>
${S(r?H(r.at):a("scenarios.never"),r&&o&&a("scenarios.stale"))}
</span>
<div class="switches">
${_(a("scenarios.run"),()=>this.run(t),"",this.isRunning(`run ${e}`))}
<label><small>${a("scenarios.locked")}</small>${Pe(l,i,c)}</label>
${I("delete",m,h,i)}
</div>
</div>
${this.notice(`run ${e}`)} ${this.notice(`lock ${e}`)} ${r?Wi(r):u}
</li>`}view(t){let e=()=>this.removing=void 0;return[this.rows(t),this.removing?Qe(this.removing,e):u]}rows(t){return t.length?d`${L(V(t,e=>e.id,e=>this.scenario(e)))}
<div class="row">
<small class="grow">${a("scenarios.locked_about")}</small>
${_(a("scenarios.run_all"),()=>this.runAll(t),"",this.isRunning())}
</div>`:U(a("scenarios.none"))}};p([b()],_t.prototype,"removing",2),_t=p([y("steward-scenarios")],_t);var Vi=[0,6,24,168],Bi={client_hide:"connect",client_allow:"connect",llm_profiles:"settings",phones:"settings",disabled_tools:"tools",pinned_tools:"tools",voiceless_tools:"tools"};function Gi({sort:s,id:t,place:e,owner_name:n}){let i=Bi[e]??"policy";return d`<li class="row">
<span class="grow">
${R("error",a("chips.unmatched"))} <b>${$e(s,t).name}</b>
${S(q("limit",e),n)}
</span>
${Ue(a(`tab.${i}`),`${ge}/${i}`)}
</li>`}var Qt=class extends F{async load(){let[t,e]=await Promise.all([v("settings/get"),ae()]);return{settings:t,unmatched:e}}schedule({audit_hours:t,suggest_habits:e}){let n=a("health.schedule"),i=[...new Set([...Vi,t])].map(c=>[String(c),c?a("health.every",{hours:c}):a("health.never")]),o=c=>this.save(n,{audit_hours:Number(c)}),r=C(a("health.schedule_about"),N(i,String(t),o)),l=j(a("health.habits"),a("health.habits_about"),e,c=>this.save(n,{suggest_habits:c}));return x(n,[r,l,this.notice(n)])}view({unmatched:t}){let e=[$(a("health.unmatched_about")),L(t.map(Gi))];return d`${t.length?x(a("health.unmatched"),e):u}
${x(a("health.title"),d`${$(a("health.about"))}<steward-findings></steward-findings>`)}
${x(a("scenarios.title"),d`${$(a("scenarios.about"))}<steward-scenarios></steward-scenarios>`)}
${this.schedule(this.settings)}`}};Qt=p([y("steward-health")],Qt);var Fi=3,Ki=10;function Os({name:s,used_by:t,opening:e},{settings:n,save:i,notice:o}){let r=n.marked_openings,l=a("outside.opens",{name:s}),c=g=>i(l,{marked_openings:G(r,s,g)}),m=t.length&&a("outside.used_by",{names:t.map(Ve).join(", ")});return d`<li>
<label class="row">
<span class="grow">${s}${S(m,e)}</span>
${Pe(l,!!e||r.includes(s),c,!!e)}
</label>
${o(l)}
</li>`}function Zi(s,t){let{clients:e,tools:n,kinds:i,entities:o,areas:r,labels:l}=t,c=[e,n,i,o,r,l].some(m=>m?.length)||t.argument||t.fingerprint||t.until;return t.decision==="allow"&&t.services?.join()===s&&!c}function Ji(s,{settings:t,write:e,notice:n}){let i=t.rules.find(l=>Zi(s,l)),o={id:_e(),decision:"allow",services:[s]};return[j(s,"",!!i,()=>i?e(s,"rules/delete",{rule_id:i.id}):e(s,"rules/save",{rule:o})),n(s)]}function Yi(s,t,e){let n=t.map(r=>Os(r,e));if(n.length<=Fi)return n;let i=t.filter(r=>r.opening||e.settings.marked_openings.includes(r.name)),o=a("outside.many",{name:s,count:t.length,marked:i.length});return[d`<li>${O(o,L(n))}</li>`]}function Xt(s,t,{allowances:e=!0}={}){let n=t.settings.marked_openings.filter(c=>!s.some(m=>m.name===c)).map(c=>Os({name:c,service:"",used_by:[]},t)),i=[...new Set(s.map(c=>c.service))],o=i.flatMap(c=>Yi(c,s.filter(m=>m.service===c),t)),r=[$(a("outside.allow_about")),i.map(c=>Ji(c,t))],l=d`<h3>${a("outside.mark",{count:s.length})}</h3>
${Re([...n,...o],Ki)}
${e?O(a("outside.allow"),r):u}`;return x(a("outside.title"),d`${$(a("outside.about"))}
${o.length||n.length?l:U(a("outside.none"))}`)}var Ds=12;function qn(s,t,e){let n=r=>(bt("entities",{id:r,name:Ve(r)}),e({...t,entities:G(t.entities,r,!0)})),o=d`<div class="chips">${V(s,r=>r,r=>d`<button type="button" class="chip offer" @click=${()=>n(r)}>
<span>+ ${Ve(r)} <small>${r}</small></span>
</button>`)}</div>`;return s.length?O(`${a("policy.suggested")} (${s.length})`,o):u}function Qi(s){let t=new Map;for(let[n,i]of s)t.has(i)||t.set(i,[]),t.get(i).push(Ve(n));let e=[...t].map(([n,i])=>{let o=i.slice(Ds);return d`<li class="row">
<div class="grow">
${i.slice(0,Ds).join(", ")}<small class="reason">${n}</small>
${o.length?O(a("more_count",{count:o.length}),o.join(", ")):u}
</div>
</li>`});return e.length?L(e):U(a("policy.protected_none"))}function en(s,{settings:t,save:e,notice:n}){let i=a("policy.protected"),o=l=>e(i,{protected:l}),r=Object.entries(s.protected).filter(([l])=>!fe("entities",l));return x(i,d`${$(a("policy.protected_about"))}
<h3>${a("policy.protected_now",{count:r.length})}</h3>
${Qi(r)}
<h3>${a("policy.protect_more")}</h3>
${Ze(t.protected,o)} ${n(i)}
${qn(s.suggested.protect,t.protected,o)}`)}var tn=["clients","tools","services","entities","areas","labels","kinds"],Xi=["allow","ask","deny"],Hs=["equals","contains","above","below"],nn=(s,t)=>s.name||a("rule.numbered",{number:t+1}),Ln=({until:s})=>!!s&&s*1e3<=Date.now(),Us=s=>tn.some(t=>s[t]?.some(e=>fe(t,e)))||fe("arguments",String(s.argument?.path));function Is(s){let{argument:t,fingerprint:e,until:n}=s,i=tn.filter(c=>s[c]?.length).map(c=>`${a(`match.${c}`)}: ${s[c].map(m=>$e(c,m).name).join(", ")}`),o=Hs.filter(c=>t&&c in t).map(c=>`${a(`rule.${c}`).toLowerCase()} ${t[c]}`),r=[...i,t&&`${t.path} ${o.join(", ")}`,e&&a("rule.exact")],l=n?` · ${a(Ln(s)?"expired":"expires",{when:H(n)})}`:"";return(r.filter(Boolean).join(" · ")||a("rule.everything"))+l}function ea(s){try{return JSON.parse(s)}catch{return s}}var le=class extends M{constructor(){super(...arguments);this.changes={};this.paths=[];this.typed={}}connectedCallback(){super.connectedCallback(),this.seen=this.stored}get draft(){return{...this.seen??this.rule,...this.changes}}edit(e){this.changes={...this.changes,...e}}async submit(){let e={rule:this.draft,seen:this.seen};(await this.act(a("rule.not_saved"),()=>this.store(e)))?.code==="conflict"&&(this.seen=this.stored)}argument(){let e=this.draft.argument??{},n=c=>m=>{this.typed[c]=m;let{[c]:g,...h}=this.draft.argument??{},f=m?{...h,[c]:c==="equals"?ea(m):m}:h;this.edit({argument:Object.keys(f).length?f:null})},i=c=>this.typed[c]??String(e[c]??""),o=async c=>{let m=await Ft("arguments",B(c)).catch(()=>{});this.paths=m?.candidates??[]},r=d`<input
list="paths"
autocapitalize="none"
.value=${i("path")}
@focus=${o}
@input=${c=>(n("path")(B(c)),o(c))}
/>
<datalist id="paths">
${this.paths.map(c=>d`<option value=${c.id}></option>`)}
</datalist>`,l=c=>{let m=c==="above"||c==="below"?"number":"text";return C(a(`rule.${c}`),Ne(i(c),n(c),m))};return d`<details ?open=${!!this.rule.argument}>
<summary>${a("rule.argument")}</summary>
${C(a("rule.path"),r)}
<div class="grid tight">${Hs.map(l)}</div>
</details>`}render(){let{draft:e}=this,n=Xi.map(l=>[l,a(`decision.${l}`)]),i=l=>this.edit({decision:l}),o=!(e.argument||e.fingerprint||tn.some(l=>e[l]?.length)),r=d`<div class="grid">
${C(a("rule.decision"),N(n,e.decision,i))}
${C(a("name"),Ne(e.name??"",l=>this.edit({name:l})))}
</div>
${$(a("rule.about"))}
<div class="grid">
${tn.map(l=>Ke(a(`match.${l}`),l,e[l]??[],c=>this.edit({[l]:c})))}
${C(a("client.expires"),Ie(e.until,l=>this.edit({until:l})))}
</div>
${this.argument()}
${W([o&&e.decision==="allow"?k("warning",a("rule.too_wide")):u,this.notice()],xe(a("save"),this.busy))}`;return oe(r,()=>this.submit())}};p([A({attribute:!1})],le.prototype,"rule",2),p([A({attribute:!1})],le.prototype,"stored",2),p([A({attribute:!1})],le.prototype,"store",2),p([b()],le.prototype,"changes",2),p([b()],le.prototype,"seen",2),p([b()],le.prototype,"paths",2),le=p([y("steward-rule-form")],le);var be=class extends M{constructor(){super(...arguments);this.clients=[];this.tools=[];this.basis="";this.asked={client_id:"",tool:"ha_call_service",arguments:""};this.run=()=>this.act(a("trial.not_tried"),async()=>{let{question:e}=this;this.answer=void 0,this.answer={question:e,outcome:await v("policy/try",this.fields)}})}connectedCallback(){super.connectedCallback();let e=Object.keys(P.hass.states).find(n=>n.startsWith("lock."));this.asked.arguments||=`service: lock.unlock
target: ${e??"lock.front_door"}`}get fields(){let e=this.clients.find(([n])=>n===this.asked.client_id)??this.clients[0];return{...this.asked,client_id:e?.[0]??""}}get question(){return JSON.stringify([this.fields,this.basis])}set(e){return n=>{this.asked={...this.asked,[e]:n},this.forget()}}verdict(e){let n=e.reaches?.length?k("warning",a("trial.ask")):k("success",a("trial.allow"));return[e.status==="dry_run"?n:u,Vt(e)]}render(){let{fields:e,answer:n}=this,i=d`<textarea
class="mono"
rows="3"
.value=${e.arguments}
@input=${r=>this.set("arguments")(B(r))}
></textarea>`,o=d`<div class="grid">
${C(a("trial.client"),N(this.clients,e.client_id,this.set("client_id")))}
${C(a("trial.tool"),N(this.tools,e.tool,this.set("tool")))}
</div>
${C(a("trial.arguments"),i,a("trial.about"))}
${W(u,xe(a("trial.run"),this.busy||!e.client_id))}`;return d`${oe(o,this.run)} ${this.notice()}
${n?.question===this.question?this.verdict(n.outcome):u}`}};p([A({attribute:!1})],be.prototype,"clients",2),p([A({attribute:!1})],be.prototype,"tools",2),p([A()],be.prototype,"basis",2),p([b()],be.prototype,"asked",2),p([b()],be.prototype,"answer",2),be=p([y("steward-trial")],be);var ta={allow:"success",ask:"warning",deny:"error"},Xe=class extends F{async load(){let[t,e,n,{tools:i}]=await Promise.all([v("settings/get"),v("policy/coverage"),v("clients/list"),v("tools/list"),ae()]);return{settings:t,coverage:e,clients:n.map(o=>[o.client_id,o.name]),writing:i.filter(o=>o.plans).map(o=>[o.name,`${o.title} (${o.name})`])}}unlistedCard({unlisted:t,unlist_hidden:e}){let n=a("policy.unlisted"),i=l=>this.save(n,{unlisted:l}),o=l=>j(a(`policy.unlist_${l}`),"",t.categories.includes(l),c=>i({...t,categories:G(t.categories,l,c)})),r=j(a("policy.unlist_hidden"),"",e,l=>this.save(n,{unlist_hidden:l}));return x(n,[$(a("policy.unlisted_about")),[o("diagnostic"),o("config"),r],Ze(t,i),this.notice(n)])}hiddenCard({suggested:t}){let[e,n]=[a("policy.hidden"),this.settings.visibility],i=o=>this.save(e,{visibility:o});return x(e,d`${$(a("policy.hidden_about"))} ${Zt(n,i)} ${this.notice(e)}
${qn(t.hide,n.hide,o=>i({...n,hide:o}))}`)}rule(t,e,n){let[i,o]=[nn(t,e),t.id],r=()=>this.store("rules/move",{rule_id:o,before:n[e-1].id}),l=Ln(t);return d`<li>
<div class="row">
<span class="grow">
${R(l?"plain":ta[t.decision],a(`decision.${t.decision}`))}
${l?d`<s>${i}</s> ${R("plain",a("status.expired"))}`:i}
${Us(t)?R("error",a("rule.unmatched")):u}
<small>${Is(t)}</small>
</span>
${I("arrow-up",a("rule.raise",{name:i}),()=>this.act(a("not_saved"),r,o),!e)}
${I("pencil",a("edit_item",{name:i}),()=>this.editing=t)}
${I("delete",a("remove_item",{name:i}),()=>this.removing={rule_id:o,name:i})}
</div>
${this.notice(o)}
</li>`}rulesCard({rules:t}){let e=V(t,n=>n.id,(n,i)=>this.rule(n,i,t));return x(a("policy.rules"),[$(a("policy.rules_about")),t.length?L(e):U(a("policy.no_rules"))],_(a("rule.add"),()=>this.editing={id:_e(),decision:"ask"},"filled"))}editor(t){let e=()=>this.editing=void 0,n=async r=>{await this.store("rules/save",r),e()},i=this.settings.rules.find(r=>r.id===t.id),o=d`<steward-rule-form
.rule=${t}
.stored=${i}
.store=${n}
></steward-rule-form>`;return ne(a("rule.title"),o,e)}removal({rule_id:t,name:e}){let n=()=>(this.removing=void 0,this.forget()),i=()=>this.act(a("not_done"),async()=>{await this.store("rules/delete",{rule_id:t}),n()}),o=Kt(a("rule.remove_about"),a("remove"),i,n,this.notice());return ne(a("remove_item",{name:e}),o,n)}view({coverage:t,clients:e,writing:n}){return d`${en(t,this.form)}
${Xt(t.outside_calls,this.form)} ${this.unlistedCard(this.settings)}
${this.hiddenCard(t)} ${this.rulesCard(this.settings)}
${x(a("trial.title"),d`<steward-trial .clients=${e} .tools=${n} .basis=${JSON.stringify(this.settings)}></steward-trial>`)}
${this.editing?this.editor(this.editing):u}
${this.removing?this.removal(this.removing):u}`}};p([b()],Xe.prototype,"editing",2),p([b()],Xe.prototype,"removing",2),Xe=p([y("steward-policy")],Xe);var na=800,Le=class extends M{constructor(){super(...arguments);this.seen="";this.leave=()=>{this.isRefused||this.save()}}connectedCallback(){super.connectedCallback(),document.addEventListener("visibilitychange",this.leave),window.addEventListener("beforeunload",this.leave)}disconnectedCallback(){super.disconnectedCallback(),document.removeEventListener("visibilitychange",this.leave),window.removeEventListener("beforeunload",this.leave),this.leave()}get isRefused(){return this.last==="failed"||this.last==="conflict"}type(e){this.draft===void 0&&(this.seen=this.options.value),this.draft=B(e),this.last!=="conflict"&&(this.last=void 0,this.forget()),clearTimeout(this.timer),this.options.eager&&(this.timer=window.setTimeout(this.leave,na))}async save(){let{draft:e,seen:n,options:i}=this;if(e===void 0||this.busy)return;if(e===n)return this.discard();let o=a("not_saved_item",{name:i.label}),r=await this.attempt(o,()=>i.store(e,n));this.last=r?r.code==="conflict"?"conflict":"failed":"saved",!r&&(this.draft===e?this.draft=void 0:(this.seen=e,(i.eager||!this.matches(":focus-within"))&&this.leave()))}saveAgain(){this.last==="conflict"&&(this.seen=this.options.value),this.save()}discard(){[this.draft,this.last]=[void 0,void 0],this.forget()}control(){let{value:e,rows:n,numeric:i,placeholder:o,maxLength:r=500}=this.options,l=me(this.draft??e);return n?d`<textarea
rows=${n}
maxlength=${r}
aria-invalid=${this.isRefused}
.value=${l}
@input=${this.type}
@blur=${this.leave}
></textarea>`:d`<input
inputmode=${i?"numeric":"url"}
autocapitalize="none"
maxlength=${r}
placeholder=${o??u}
aria-invalid=${this.isRefused}
.value=${l}
@input=${this.type}
@blur=${this.leave}
@keydown=${c=>c.key==="Enter"&&this.leave()}
/>`}render(){let{label:e,about:n,value:i}=this.options,o=this.last==="conflict",r=this.draft!==void 0?a("not_saved_yet"):this.last?a("saved"):"",l=d`${o?$(a("text.now",{value:i})):u}
<div class="actions">
${_(a("text.discard"),()=>this.discard())}
${_(a(o?"text.keep_mine":"try_again"),()=>this.saveAgain(),"filled")}
</div>`;return d`<div class="field">
<label><span>${e}</span>${this.control()}</label>
<span class="state ${this.draft===void 0?"success":"warning"}" aria-live="polite"
>${r}</span
>
${$(n)} ${this.notice()} ${this.isRefused?l:u}
</div>`}};p([A({attribute:!1})],Le.prototype,"options",2),p([b()],Le.prototype,"draft",2),p([b()],Le.prototype,"last",2),Le=p([y("steward-saved-text")],Le);var sn=s=>d`<steward-saved-text .options=${s}></steward-saved-text>`;var kt=class extends T{constructor(){super(...arguments);this.typed="";this.add=()=>this.act(a("not_saved"),async()=>{let e=this.typed.trim();(await this.load()).some(n=>n.text===e)||await this.write(void 0,e),this.typed=""})}load(){return v("notes/list")}async write(e,n){let i=n.trim()?{op:"set",config:{text:n}}:{op:"delete"},o=[{kind:"note",id:e,...i}],{status:r,cause:l,detail:c,change_id:m}=await ft("ha_apply",{changes:o});if(r==="pending_approval")return se(`approvals/${m}`);if(r!=="applied"&&r!=="unchanged")throw new Z(l??"",r,c);await this.refresh()}note({id:e,text:n}){let i=async(r,l)=>{if(n!==l&&n!==r)throw new Z(a("notes.conflict"),"conflict");await this.write(e,r)},o=()=>this.act(a("not_done"),()=>this.write(e,""),e);return d`<li class="note">
<div class="row">
<div class="grow">
${sn({label:a("notes.note"),value:n,rows:2,store:i})}
</div>
${I("delete",a("remove_item",{name:n}),o)}
</div>
${this.notice(e)}
</li>`}view(e){let n=d`<div class="row">
<input
class="grow"
required
pattern=".*\\S.*"
maxlength="500"
aria-label=${a("notes.new")}
placeholder=${a("notes.new")}
.value=${me(this.typed)}
@input=${i=>this.typed=B(i)}
/>
<button ?disabled=${this.busy}>${a("add")}</button>
</div>`;return d`${$(a("notes.about"))}
${L(V(e,i=>i.id,i=>this.note(i)))}
${oe(n,this.add)} ${this.notice()}`}};p([b()],kt.prototype,"typed",2),kt=p([y("steward-notes")],kt);var an=class extends F{async load(){let{entities:t,devices:e}=P.hass,[n,i]=await Promise.all([v("settings/get"),An({type:"config/auth/list"}),ae()]),o=i.filter(l=>!l.system_generated&&!l.group_ids.includes("system-admin")).map(l=>[l.id,l.name]),r=Object.values(t).filter(l=>l.entity_id.startsWith("assist_satellite.")&&l.device_id).map(({device_id:l})=>[l,e[l].name_by_user??e[l].name??l]);return{settings:n,speakers:[...o,...r]}}flag(t){let e=a(`settings.${t}`),n=i=>this.save(e,{[t]:i});return[j(e,a(`settings.${t}_about`),this.settings[t],n),this.notice(e)]}text(t,e={}){let n=typeof this.settings[t]=="number",i=o=>({[t]:n&&/^\s*\d+\s*$/.test(o)?Number(o):o});return sn({label:a(`settings.${t}`),about:a(`settings.${t}_about`),value:String(this.settings[t]),store:(o,r)=>this.store("settings/update",{settings:i(o),seen:i(r)}),numeric:n,...e})}phones({phones:t}){let e=Object.keys(P.hass.services.notify??{}).filter(i=>i.startsWith("mobile_app_")),n=[...new Set([...e,...t])].map(i=>{let o=i.replace("mobile_app_","").replaceAll("_"," "),r=e.includes(i)?`notify.${i}`:a("chips.unmatched"),l=c=>this.save(o,{phones:G(t,i,c)});return[j(o,r,t.includes(i),l),this.notice(o)]});return d`${$(a(n.length?"settings.phones_about":"settings.no_phones"))}${n}`}speakers(t,{llm_profiles:e}){let n=[["",a("settings.exposed")],...zn()],i=Object.keys(e).filter(r=>!t.some(([l])=>l===r)).map(r=>[r,fe("speakers",r)?a("chips.unmatched"):$e("speakers",r).name]),o=[...t,...i].map(([r,l])=>{let{[r]:c="",...m}=e;return d`<div>${C(l,N(n,c,h=>this.save(l,{llm_profiles:h?{...m,[r]:h}:m})))}${this.notice(l)}</div>`});return o.length?d`<h3>${a("settings.speakers")}</h3>
<div class="grid">${o}</div>`:u}folders({file_roots:t}){let e=a("settings.file_roots");return[Ke(e,void 0,t,i=>this.save(e,{file_roots:i}),a("settings.file_roots_about")),this.notice(e)]}view({speakers:t}){let{settings:e}=this,n=d`<div class="grid">
${this.text("lan_host",{placeholder:a("settings.lan_host_any")})} ${this.text("lan_port")}
</div>`;return d`${x(a("settings.safety"),[this.flag("read_only"),this.flag("ask_always")])}
${x(a("settings.phones"),this.phones(e))}
${x(a("settings.network"),[this.flag("local_only"),this.flag("lan_enabled"),n])}
${x(a("settings.agents"),[this.flag("llm_api"),e.llm_api?[this.flag("llm_republish"),this.speakers(t,e)]:u])}
${x(a("settings.storage"),[this.flag("git_commits"),e.git_commits?u:this.flag("git_history"),this.text("retention_days"),this.folders(e)])}
${x(a("settings.screenshots"),this.text("screenshot_url"))}
${x(a("settings.guidance"),[this.text("instructions",{rows:4,maxLength:1e3,eager:!0}),d`<h3>${a("notes.title")}</h3>
<steward-notes></steward-notes>`])}
${$(a("translation_notice"))}`}};an=p([y("steward-settings")],an);var On=X(class extends J{constructor(){super(...arguments),this.key=u}render(s,t){return this.key=s,t}update(s,[t,e]){return t!==this.key&&(He(s),this.key=t),e}});var et=class extends T{constructor(){super(...arguments);this.cancel=()=>this.act(a("scheduled.not_cancelled"),async()=>this.show(await v("changes/cancel",{change_id:this.subject})))}load(){return v("changes/get",{change_id:this.subject})}view(e){let{status:n,can_undo:i,undone_by:o,undoes:r}=e,l=[r&&_(a("timeline.see_undone"),()=>this.open(r)),o&&_(a("timeline.see_undo"),()=>this.open(o)),n==="pending_approval"&&_(a("timeline.decide"),()=>se(`approvals/${this.subject}`),"filled"),n==="scheduled"&&_(a("scheduled.cancel"),this.cancel,"filled danger",this.busy),i&&_(a("timeline.undo_since"),()=>this.undo(e,!0)),i&&_(a("timeline.undo"),()=>this.undo(e,!1),"filled")];return d`<p class="lead">${e.title}</p>
${S(e.by,H(e.at))} ${Bt(e)}
${W([Ge(o?{...e,status:"undone"}:e),this.notice()],l.map(c=>c||u))}`}};p([A({attribute:!1})],et.prototype,"open",2),p([A({attribute:!1})],et.prototype,"undo",2),et=p([y("steward-change")],et);var Dn=s=>s.reduce((t,e)=>t+e,0);function Ms(s){let t=Dn(s.map(g=>g.calls)),e=Dn(s.map(g=>g.failed)),n=Dn(s.map(g=>g.ms*g.calls))/(t||1),i=g=>94/Math.max(1,...s.map(h=>h[g])),[o,r]=[i("calls"),i("ms")],l=100/s.length,c=s.map((g,h)=>{let f=(E,z)=>bn`<rect class=${z} x="${(h+.1)*l}%" width="${.8*l}%"
y="${100-E*o}%" height="${E*o}%" rx="2"/>`,w=`${a("chart.calls")} ${g.calls}, ${he(g.ms)} ms`;return bn`<g><title>${we(g.at)}: ${w}</title>
${f(g.calls,"calls")}${f(g.failed,"failed")}
<circle class="ms" cx="${(h+.5)*l}%" cy="${100-g.ms*r}%"
r=${g.calls?3.5:0} /></g>`}),m=(g,h,f)=>d`<div>
<small><i class=${g}></i>${h}</small><b>${f}</b>
</div>`;return d`<div class="figures">
${m("calls",a("chart.calls"),he(t))}
${m("failed",a("status.failed"),he(e))}
${m("ms",a("chart.latency"),`${he(n)} ms`)}
</div>
<svg class="chart" role="img" aria-label=${a("chart.title")}>${c}</svg>
<div class="axis">
${[s[0],s[s.length/2],s.at(-1)].map(g=>d`<small>${we(g.at)}</small>`)}
</div>`}var sa=["show","q","who","status","when","from","to","page","change"],ia=["changes","edits","calls"],aa=["ok","failed"],oa=["applied","undone","needs_restart","pending_approval","scheduled","cancelled","unchanged","failed","denied","expired","void","outcome_unknown"],Hn={today:[0,0],yesterday:[-1,-1],week:[-6,0],month:[-29,0]},ra=864e5,$t=50,Vs=s=>s==="calls"?aa:oa;function on(){let s=new URLSearchParams(location.search),t=Object.fromEntries(sa.map(i=>[i,s.get(i)??""])),e=(i,o)=>{o(t[i])||(t[i]="")},n=i=>/^[2-9]\d{3}-\d\d-\d\d$/.test(i)&&i<"9999"&&!!Date.parse(i);return e("show",i=>i==="edits"||i==="calls"),e("status",i=>Vs(t.show).includes(i)),e("when",i=>i==="dates"||Object.hasOwn(Hn,i)),e("from",n),e("to",n),e("page",i=>/^[1-9]\d{0,5}$/.test(i)),t}function Bs(s){let t=String(new URLSearchParams(Object.entries(s).filter(([,e])=>e)));history.replaceState(history.state,"",location.pathname+(t&&`?${t}`))}var Ws=(s,t)=>new Date(Date.parse(s)+t*ra).toISOString().slice(0,10);function Gs({show:s,q:t,who:e,status:n,when:i,from:o,to:r,page:l}){let c=pt(Date.now()/1e3).slice(0,10),m=Hn[i]?.map(f=>Ws(c,f)),[g,h]=m??(i?[o,r]:[]);return{caller:e,status:n,text:t,...s==="edits"&&{edits_only:!0},...g&&{since:ht(`${g}T00:00`)},...h&&{until:ht(`${Ws(h,1)}T00:00`)},offset:(Number(l||1)-1)*$t,limit:$t+1}}function Fs(s,t,e){let n=["",a("all")],i=(c,m)=>C(a(`timeline.${c}`),N(m,s[c],g=>e({[c]:g}))),o=c=>C(a(`timeline.${c}`),$n("date",s[c],m=>e({[c]:m}))),r=ia.map(c=>[c==="changes"?"":c,a(`timeline.${c}`)]),l=[...Object.keys(Hn),"dates"].map(c=>[c,q("when",c)]);return d`${C(a("timeline.search"),Ne(s.q,c=>e({q:c}),"search"))}
<div class="grid tight">
${C(a("timeline.show"),N(r,s.show,c=>e({show:c})))}
${i("when",[["",a("when.any")],...l])}
${i("who",[n,...Object.entries(t)])}
${i("status",[n,...Vs(s.show).map(c=>[c,q("status",c)])])}
${s.when==="dates"?[o("from"),o("to")]:u}
</div>`}var la={q:"",who:"",status:"",when:"",from:"",to:""},ca=250,tt=class extends T{constructor(){super(...arguments);this.filters=on();this.follow=()=>{location.pathname.endsWith("/timeline")&&(this.filters=on(),this.refresh())};this.narrow=e=>{this.set({page:"",...e}),clearTimeout(this.typing),this.typing=window.setTimeout(()=>this.refresh(),e.q?ca:0)};this.undo=({change_id:e},n)=>{let i=this.filters.who||void 0,o=i&&this.data.activity.callers[i],r=o?a("timeline.undo_since_by",{name:o}):a("timeline.undo_since_all");this.undoing={tool:"ha_undo",arguments:n?{since:e,caller:i}:{change_id:e},title:n?r:a("timeline.undo_title"),confirm:a("timeline.undo")},this.set({change:""})}}connectedCallback(){super.connectedCallback();for(let e of["location-changed","popstate"])addEventListener(e,this.follow)}disconnectedCallback(){super.disconnectedCallback();for(let e of["location-changed","popstate"])removeEventListener(e,this.follow);clearTimeout(this.typing)}async load(){let e=this.filters.show==="calls"?"calls":"changes";this.follows=e==="calls"?"everything":"news";let[n,i,o]=await Promise.all([v("calls/activity"),v(`${e}/list`,Gs(this.filters)),v("changes/scheduled")]);return{activity:n,entries:i,scheduled:o}}set(e){Bs({...this.filters,...e}),this.filters=on()}change(e,n){let{change_id:i}=e;return d`<li>
<button class="row" @click=${()=>e.status==="pending_approval"?se(`approvals/${i}`):this.set({change:i})}>
${Y(e.due?"clock-outline":e.is_edit?"file-edit-outline":"gesture-tap-button")}
<span class="grow">
${e.title} ${S(n,e.by,Sn(e))}
${S(e.cause??(e.reason&&`“${e.reason}”`))}
</span>
${Wt(e)}
</button>
</li>`}call(e){return d`<li>
<details>
<summary class="row">
<span class="grow">
${e.title} <code class="line">${e.arguments}</code>
${S(we(e.at),e.name,`${he(e.ms)} ms`)}
</span>
${R(e.outcome==="ok"?"success":"error",q("call",e.outcome))}
</summary>
${Me(`${e.tool} ${e.arguments}`)}
</details>
</li>`}days(e){let n=new Map;for(let i of e){let o="ms"in i?On(i.at,this.call(i)):this.change(i,we(i.at));n.set(_n(i.at),[...n.get(_n(i.at))??[],o])}return[...n].map(([i,o])=>d`<h3 class="day">${i}</h3>
${L(o)}`)}pager(e){let n=Number(this.filters.page||1),i=o=>{this.narrow({page:o>1?String(o):""}),this.parentElement.scrollIntoView()};return n>1||e?d`<div class="actions">
${_(a("timeline.newer"),()=>i(n-1),"",n===1)}
${_(a("timeline.older"),()=>i(n+1),"",!e)}
</div>`:u}details(e){let n=o=>this.set({change:o}),i=d`<steward-change
.subject=${e}
.open=${n}
.undo=${this.undo}
></steward-change>`;return ne(a("timeline.change"),On(e,i),()=>n(""))}view({activity:e,entries:n,scheduled:i}){let{filters:o}=this,r=o.q||o.who||o.status||o.when,l=i.map(c=>this.change(c,vt(c)));return d`${l.length?x(a("scheduled.title"),Re(l,3)):u}
${x(a("tab.timeline"),d`${Fs(o,e.callers,this.narrow)}
${n.length?this.days(n.slice(0,$t)):U(a(r?"timeline.no_match":"timeline.none"))}
${this.pager(n.length>$t)}`,_(a("timeline.clear"),()=>this.narrow(la),r?"":"unseen"))}
${x(a("chart.title"),Ms(e.hours))}
${o.change?this.details(o.change):u}
${this.undoing?Qe(this.undoing,()=>this.undoing=void 0):u}`}};p([b()],tt.prototype,"filters",2),p([b()],tt.prototype,"undoing",2),tt=p([y("steward-timeline")],tt);var da=["none","read","control"],rn=class extends F{async load(){let[{sources:t},e]=await Promise.all([v("tool_sources/list"),v("settings/get")]);return{sources:t,settings:e}}source({id:t,name:e,error:n,tools:i},{tool_sources:o}){let r=o[t]??{access:"read",read_tools:[]},l=h=>this.save(e,{tool_sources:{...o,[t]:{...r,...h}}}),c=da.map(h=>[h,a(`sources.${h}`)]),m=j(a("sources.trust"),a("sources.trust_about"),!!r.despite_hiding,h=>l({despite_hiding:h})),g=i.filter(h=>!h.read_only).map(h=>j(h.title??h.name,h.description.slice(0,200),r.read_tools.includes(h.name),f=>l({read_tools:G(r.read_tools,h.name,f)})));return d`${C(e,N(c,r.access,h=>l({access:h})))}
${this.notice(e)} ${n?k("warning",n):u}
${r.access==="none"?u:m}
${g.length&&r.access!=="none"?d`<details>
<summary>${a("sources.harmless")}</summary>
${g}
</details>`:u}`}view({sources:t}){return t.length?d`${t.map(e=>this.source(e,this.settings))}`:U(a("sources.empty"))}};rn=p([y("steward-sources")],rn);var ln=class extends F{async load(){let[t,e]=await Promise.all([v("tools/list"),v("settings/get")]);return{...t,settings:e}}remarks({asks:t,overridden_by:e,also_holds_for:n},i){let o=this.data.tools.filter(l=>n.includes(l.name)).map(l=>l.title),r=this.settings.rules.flatMap((l,c)=>e.includes(l.id)?[nn(l,c)]:[]);return d`${(t||i)&&o.length?S(a("tools.also",{names:o.join(", ")})):u}
${t&&r.length?k("warning",a("tools.overridden",{names:r.join(", ")})):u}`}tool(t,e){let{name:n,title:i,description:o,plans:r,always_pinned:l,asks:c}=t,m=e.disabled_tools.includes(n),g=(f,w,E,z=m)=>d`<label>
<small>${a(`tools.${f}`)}</small>
${Pe(`${a(`tools.${f}`)}: ${n}`,w,E,z)}
</label>`,h=(f,w)=>this.save(i,{[f]:G(e[f],n,w)});return d`<li>
<div class="row wrap">
<span class="grow" title=${o}
>${i}<small><code>${n}</code></small></span
>
<div class="switches">
${r?g("ask",c,f=>this.write(i,"tools/ask",{tool:n,on:f})):u}
${g("voice",!e.voiceless_tools.includes(n),f=>h("voiceless_tools",!f))}
${g("pinned",l||e.pinned_tools.includes(n),f=>h("pinned_tools",f),m||l)}
${g("enabled",!m,f=>h("disabled_tools",!f),!1)}
</div>
</div>
${this.notice(i)} ${this.remarks(t,m)}
</li>`}view({tools:t,bytes:e}){let n=o=>d`<div><small>${a(`tools.${o}`)}</small><b>${he(e[o]/1e3)} kB</b></div>`,i=o=>d`<ul>
${t.filter(r=>r.profile==="read"===o).map(r=>this.tool(r,this.settings))}
</ul>`;return d`${x(a("tools.catalog"),d`<div class="figures">${n("full")}${n("compact")}</div>
${$(a("tools.about"))}`)}
${x(a("tools.writing"),i(!1))} ${x(a("tools.reading"),i(!0))}
${x(a("sources.title"),d`<steward-sources></steward-sources>`)}`}};ln=p([y("steward-tools")],ln);var cn=class extends F{constructor(){super(...arguments);this.finish=()=>this.act(a("not_saved"),async()=>{await v("settings/update",{settings:{reviewed:!0}}),se("connect")})}async load(){let[e,n,[i],{addresses:o}]=await Promise.all([v("settings/get"),v("policy/coverage"),v("clients/list"),v("connection/check"),ae()]);return{settings:e,coverage:n,client:i,addresses:o}}view({coverage:e,client:n,addresses:i}){let o=new URLSearchParams(location.search).get("app")??"",r=d`<steward-setup
.client=${n}
.picked=${o}
.addresses=${i}
></steward-setup>`;return d`${n?x(a("setup.title",{name:n.name}),r):u}
${k("info",a("welcome.about"))} ${en(e,this.form)}
${Xt(e.outside_calls,this.form,{allowances:!1})}
${W(this.notice(),_(a("welcome.finish"),this.finish,"filled",this.busy))}`}};cn=p([y("steward-welcome")],cn);var Ks=de`
.success {
--tone: var(--success-color);
}
.info {
--tone: var(--info-color);
}
.warning {
--tone: var(--warning-color);
}
.error,
.danger {
--tone: var(--error-color);
}
.plain {
--tone: var(--secondary-text-color);
}
.card {
margin-bottom: 16px;
padding: 16px;
background: var(--ha-card-background, var(--card-background-color));
border: var(--ha-card-border-width, 1px) solid var(--ha-card-border-color, var(--divider-color));
border-radius: var(--ha-card-border-radius, 12px);
box-shadow: var(--ha-card-box-shadow, none);
}
.head {
display: flex;
align-items: center;
justify-content: space-between;
gap: 12px;
margin-bottom: 8px;
}
h2 {
margin: 0;
font-size: 20px;
font-weight: 400;
line-height: 1.3;
}
h3 {
margin: 16px 0 6px;
font-size: 14px;
font-weight: 500;
}
b {
font-weight: 500;
}
p {
margin: 8px 0;
}
.lead {
margin: 8px 0 0;
font-size: 16px;
}
small,
.hint,
.empty,
dt,
label > span:not(.grow) {
color: var(--secondary-text-color);
}
small,
.line {
display: block;
}
small,
.hint {
font-size: 13px;
}
.hint {
margin: 4px 0 8px;
}
.empty {
padding: 16px;
text-align: center;
}
.large {
padding: 64px 16px;
--mdc-icon-size: 64px;
}
.large h2 {
margin-top: 12px;
color: var(--ink);
}
ul {
margin: 0;
padding: 0;
list-style: none;
}
li + li,
ul + div.row {
border-top: var(--line);
}
.row {
display: flex;
align-items: center;
gap: 4px 12px;
min-height: 48px;
padding: 8px 0;
}
.row > ha-icon {
color: var(--state-icon-color);
}
.grow {
flex: 1;
min-width: 0;
}
ha-icon {
flex: none;
}
.grid {
display: grid;
grid-template-columns: repeat(auto-fit, minmax(max(220px, 40%), 1fr));
gap: 0 12px;
}
.grid > .field {
margin: 6px 0;
}
.tight {
grid-template-columns: repeat(auto-fit, minmax(max(120px, 20%), 1fr));
}
.actions {
display: flex;
flex-wrap: wrap;
justify-content: flex-end;
gap: 8px;
margin-top: 16px;
}
.actions + .hint {
margin: 8px 0 0;
text-align: end;
}
.badge,
.alert,
.reach {
background: color-mix(in srgb, var(--tone) 14%, transparent);
}
.badge {
display: inline-block;
flex: none;
padding: 1px 8px;
border-radius: 10px;
font-size: 12px;
font-weight: 500;
white-space: nowrap;
color: color-mix(in srgb, var(--tone) 45%, var(--ink));
}
.alert {
display: flex;
gap: 10px;
margin: 8px 0;
padding: 10px 12px;
border-radius: 8px;
}
.alert > .grow {
align-self: center;
}
main > .alert,
main > * > .alert {
margin: 0 0 16px;
}
.reach {
--tone: var(--warning-color);
padding: 0 12px;
border-radius: 8px;
}
.alert > ha-icon,
.reach .row > ha-icon {
color: var(--tone);
}
.alert small,
.reach small {
color: inherit;
}
blockquote {
margin: 0;
padding: 2px 12px;
border-inline-start: 3px solid var(--divider-color);
white-space: pre-wrap;
}
dl {
display: grid;
grid-template-columns: auto 1fr;
align-items: baseline;
gap: 4px 16px;
margin: 12px 0;
}
dt {
white-space: nowrap;
}
dd {
margin: 0;
}
code,
pre,
textarea.mono {
font: 12.5px/1.5 var(--ha-font-family-code, monospace);
}
pre {
position: relative;
max-height: 420px;
margin: 12px 0;
padding: 10px 12px;
overflow: auto;
border-radius: 8px;
background: var(--wash);
white-space: pre-wrap;
}
pre div {
margin: 0 -12px;
padding: 0 12px 0 calc(12px + var(--indent));
text-indent: calc(-1 * var(--indent));
}
.added {
background: color-mix(in srgb, var(--success-color) 20%, transparent);
}
.removed {
background: color-mix(in srgb, var(--error-color) 20%, transparent);
}
.place {
color: var(--secondary-text-color);
}
`;var Zs=de`
button,
input,
select,
textarea {
font: inherit;
color: inherit;
}
button,
.link {
color: color-mix(in srgb, var(--tone) 65%, var(--ink));
font-weight: 500;
}
button {
touch-action: manipulation;
flex: none;
min-height: 40px;
padding: 0 16px;
border: 0;
border-radius: 20px;
background: none;
cursor: pointer;
}
button.filled {
background: color-mix(in srgb, var(--tone) 78%, #000);
color: #fff;
}
/* On a touch screen, the last thing tapped would stay lit. */
@media (hover: hover) {
button:hover {
background: color-mix(in srgb, var(--tone) 10%, transparent);
}
button.filled:hover {
background: color-mix(in srgb, var(--tone) 65%, #000);
}
}
button.icon {
width: 40px;
padding: 0;
color: var(--secondary-text-color);
}
.row > .icon + .icon {
margin-inline-start: -12px;
}
button.row {
width: 100%;
padding: 8px 0;
border-radius: 0;
color: inherit;
font-weight: 400;
text-align: start;
}
:disabled {
opacity: 0.45;
pointer-events: none;
}
.field {
position: relative;
min-width: 0;
margin: 12px 0;
}
.field label > span {
display: block;
margin-bottom: 2px;
font-size: 12px;
}
input:not([type="checkbox"]),
select,
textarea {
width: 100%;
min-height: 42px;
padding: 8px 12px;
border: 0;
border-bottom: 1px solid var(--secondary-text-color);
border-radius: 4px 4px 0 0;
background: var(--wash);
outline: 0;
&:focus {
border-color: var(--primary-color);
box-shadow: 0 1px var(--primary-color);
}
}
textarea {
display: block;
resize: vertical;
}
option {
background: var(--card-background-color);
}
::placeholder {
color: var(--secondary-text-color);
}
[role="switch"] {
appearance: none;
flex: none;
width: 40px;
height: 22px;
margin: 0;
border-radius: 11px;
cursor: pointer;
background: radial-gradient(circle, #fff 7px, transparent 8px) left / 22px no-repeat
color-mix(in srgb, var(--ink) 38%, transparent);
transition: background 0.15s;
&:checked {
background-color: var(--primary-color);
background-position: right;
}
@media (forced-colors: active) {
appearance: auto;
}
}
label.row,
summary {
cursor: pointer;
}
summary {
padding: 10px 0;
font-weight: 500;
}
.state {
position: absolute;
inset: 0 0 auto auto;
font-size: 12px;
color: color-mix(in srgb, var(--tone) 45%, var(--ink));
}
.field [aria-invalid="true"]:not(:focus) {
border-color: var(--error-color);
}
.combo {
position: relative;
}
[role="listbox"] {
position: absolute;
z-index: 1;
width: 100%;
max-height: 240px;
overflow: auto;
border: var(--line);
border-radius: 0 0 8px 8px;
background: var(--card-background-color);
box-shadow: 0 4px 12px rgb(0 0 0 / 25%);
}
[role="option"] {
padding: 10px 12px;
cursor: pointer;
&:hover,
&[aria-selected="true"] {
background: color-mix(in srgb, var(--primary-color) 12%, transparent);
}
}
.chip small {
display: inline;
margin-inline-start: 4px;
font-size: 12px;
font-weight: 400;
}
.offer small {
display: block;
margin: 0;
}
.offer {
flex: initial;
padding-block: 4px;
text-align: start;
}
.chip.error {
border: 1px dashed var(--error-color);
background: color-mix(in srgb, var(--error-color) 10%, transparent);
small {
color: color-mix(in srgb, var(--error-color) 45%, var(--ink));
}
}
.chips {
display: flex;
flex-wrap: wrap;
gap: 6px;
}
.chip {
display: inline-flex;
align-items: center;
max-width: 100%;
min-height: 32px;
margin-top: 6px;
padding: 0 12px;
border: var(--line);
border-radius: 16px;
--mdc-icon-size: 18px;
}
.chip .icon {
width: 28px;
min-height: 28px;
margin-inline: 2px -10px;
}
dialog {
width: 640px;
max-width: calc(100vw - 16px);
/* Hung from the top, so that what is above stays put when it grows. */
max-height: calc(100dvh - 2 * var(--gap));
margin-top: var(--gap);
--gap: min(8vw, 8vh);
padding: 16px 24px 0;
scroll-padding-bottom: 80px;
border: var(--line);
border-radius: var(--ha-dialog-border-radius, 24px);
color: inherit;
background: var(--card-background-color);
&::backdrop {
background: rgb(0 0 0 / 45%);
}
@media (max-width: 600px) {
padding: 12px 16px 0;
}
&:not(:has(.footer)) {
padding-bottom: 16px;
}
}
dialog .footer {
position: sticky;
bottom: 0;
z-index: 2;
margin: 8px -16px 0;
padding: 8px 16px 16px;
background: var(--card-background-color);
.actions {
margin: 0;
}
}
`;var Js=de`
:host {
--ink: var(--primary-text-color);
--line: 1px solid var(--divider-color);
--wash: color-mix(in srgb, var(--ink) 5%, transparent);
--tone: var(--primary-color);
display: block;
min-height: 100%;
background: var(--primary-background-color);
color: var(--ink);
font: 14px/1.45 var(--ha-font-family-body, Roboto, sans-serif);
}
* {
box-sizing: border-box;
}
:focus-visible {
outline: 2px solid var(--primary-color);
outline-offset: 1px;
}
header {
position: sticky;
top: 0;
z-index: 2;
display: flex;
flex-wrap: wrap;
justify-content: space-between;
padding: 0 12px;
background: var(--app-header-background-color);
color: var(--app-header-text-color);
border-bottom: var(--app-header-border-bottom, var(--line));
}
.title {
display: flex;
align-items: center;
height: calc(var(--header-height, 56px) - 1px);
}
.title button {
color: inherit;
}
h1 {
margin: 0 12px;
font-size: 20px;
font-weight: 400;
}
nav {
display: flex;
overflow-x: auto;
scrollbar-width: none;
}
nav a {
display: flex;
align-items: center;
gap: 6px;
min-height: 44px;
padding: 0 16px;
border-bottom: 2px solid transparent;
color: inherit;
text-decoration: none;
white-space: nowrap;
outline-offset: -2px;
}
nav a[aria-current="page"] {
border-color: var(--primary-color);
font-weight: 500;
}
.count {
min-width: 20px;
padding: 0 6px;
border-radius: 10px;
text-align: center;
font-size: 12px;
line-height: 20px;
background: var(--accent-color);
color: #000;
}
main {
max-width: 880px;
margin: auto;
/* The last buttons must be able to scroll clear of a toast. */
padding: 16px 16px 80px;
overflow-wrap: anywhere;
}
@media (max-width: 600px) {
main {
padding: 8px 8px 80px;
}
/* The fade says that there are more tabs. */
nav {
margin: 0 -12px;
padding-inline: 8px 20px;
mask: linear-gradient(90deg, transparent, #000 16px, #000 90%, transparent);
}
nav a {
padding: 0 11px;
}
}
`;var Ys=de`
details > ul {
border-top: var(--line);
}
.words details > ul,
.words li + li {
border: 0;
}
.words h3 {
margin: 12px 0 0;
}
.sentence {
font-size: 16px;
}
.sentence .badge {
vertical-align: 1px;
}
summary.row {
font-weight: 400;
}
summary code {
overflow: hidden;
text-overflow: ellipsis;
white-space: nowrap;
color: var(--secondary-text-color);
}
/* The outcome lies over the buttons, which keep their room. */
.decision {
display: grid;
grid-template-columns: 100%;
}
.decision > * {
grid-area: 1 / 1;
}
.decision > [aria-live] {
pointer-events: none;
}
.decision > [aria-live] > .alert {
margin: 16px 0 0;
pointer-events: auto;
}
.difference {
min-height: 1lh;
color: var(--secondary-text-color);
@media (max-width: 600px) {
min-height: 2lh;
}
}
.unseen {
visibility: hidden;
}
.notice {
/* Clear of the header, and of a toast that reports the same lost connection. */
scroll-margin-block: 120px;
}
.alert summary,
.row summary {
padding: 4px 0 0;
font-size: 13px;
font-weight: 400;
}
/* An answer that comes promptly needs no word. */
.slow {
animation: hold 0.7s step-end;
}
@keyframes hold {
from {
position: absolute;
visibility: hidden;
}
}
.day {
margin: 20px 0 0;
color: var(--secondary-text-color);
}
.reason::first-letter {
text-transform: uppercase;
}
.buttons {
display: flex;
margin-inline-start: auto;
}
.note {
border: 0;
}
.note :is(.row, .field) {
margin: 0;
}
.object {
font-weight: 700;
}
.copyable {
display: flex;
align-items: flex-start;
gap: 4px;
}
.copyable pre {
flex: 1;
max-height: none;
margin: 0;
word-break: break-all;
}
.figures {
display: flex;
flex-wrap: wrap;
gap: 8px 32px;
margin: 8px 0;
}
.figures b {
font-size: 24px;
font-weight: 400;
}
.figures i {
display: inline-block;
width: 8px;
height: 8px;
margin-inline-end: 6px;
border-radius: 4px;
background: currentColor;
}
.calls {
color: var(--primary-color);
}
.failed {
color: var(--error-color);
}
.ms {
color: var(--accent-color);
}
.chart {
display: block;
width: 100%;
height: 80px;
overflow: visible;
border-bottom: var(--line);
}
.chart rect,
.chart circle {
fill: currentColor;
}
.axis {
margin-top: 4px;
display: flex;
justify-content: space-between;
}
.wrap {
flex-wrap: wrap;
}
.wrap > .grow {
flex-basis: 200px;
}
.finding > .grow {
flex-basis: 360px;
}
.switches {
display: flex;
margin-inline-start: auto;
}
.switches label {
display: grid;
justify-items: center;
gap: 2px;
min-width: 76px;
padding: 0 4px;
}
.switches small {
font-size: 12px;
}
`;var Qs=[Js,Ks,Ys,Zs];var Xs=["connect","approvals","timeline","health","tools","policy","settings"],ua=[...Xs,"authorize","welcome"],pa=100,ha=3e3,ce=class extends ee{constructor(){super();this.narrow=!1;this.route={path:""};this.waiting=0;this.readOnly=!1;this.reconnect=()=>{this.subscribe(),this.hear()};this.hear=()=>{this.settling??=window.setTimeout(()=>{this.settling=void 0,ke(P.events,"news"),this.count()},pa)};bs(this)}set hass(e){let n=P.hass;P.hass=e,(n?.locale!==e.locale||n.language!==e.language)&&(ds(e),this.requestUpdate()),n?.dockedSidebar!==e.dockedSidebar&&this.requestUpdate()}connectedCallback(){super.connectedCallback(),P.hass.connection.addEventListener("ready",this.reconnect),this.subscribe(),this.count()}disconnectedCallback(){super.disconnectedCallback(),P.hass.connection.removeEventListener("ready",this.reconnect),clearTimeout(this.retry),this.subscription?.then(e=>e()).catch(()=>{})}subscribe(){clearTimeout(this.retry);let e={type:"mcp_steward/subscribe"};this.subscription=P.hass.connection.subscribeMessage(this.hear,e,{resubscribe:!1}),this.subscription.catch(()=>{let n=()=>this.isConnected&&P.hass.connection.connected&&this.reconnect();this.retry=window.setTimeout(n,ha)})}async count(){let[e,n]=await Promise.allSettled([v("changes/waiting"),v("settings/get")]);e.status==="fulfilled"&&(this.waiting=e.value.length),n.status==="fulfilled"&&(this.readOnly=n.value.read_only,this.home=n.value.reviewed?"connect":"welcome"),this.home??="connect"}updated(e){if(!e.has("route")||e.get("route")?.path===this.route.path)return;this.scrollIntoView(),this.renderRoot.querySelector("[aria-current=page]")?.scrollIntoView({inline:"center",block:"nearest"})}pageFor(e,n){let i=[e,n,P.hass.language].join("/");return this.page?.dataset.id!==i&&(this.page=Object.assign(document.createElement(`steward-${e}`),{subject:n}),this.page.dataset.id=i),this.page}render(){let[,e,n=""]=this.route.path.split("/"),i=ua.find(c=>c===e)??this.home,o=this.narrow||P.hass.dockedSidebar==="always_hidden",r=d`<button
class="icon"
aria-label=${a("menu")}
@click=${()=>ke(this,"hass-toggle-menu")}
>
${Y("menu")}
</button>`,l=Xs.map(c=>d`<a href="${ge}/${c}" aria-current=${c===i?"page":"false"}>
${a(`tab.${c}`)}
${c==="approvals"&&this.waiting?d`<b class="count">${this.waiting}</b>`:u}
</a>`);return d`<header>
<div class="title">
${o?r:u}
<h1>MCP Steward</h1>
</div>
<nav aria-label="MCP Steward">${l}</nav>
</header>
<main>
${this.readOnly?k("warning",a("read_only_now")):u}
${i?this.pageFor(i,n):u}
</main>`}};ce.styles=Qs,p([A({type:Boolean})],ce.prototype,"narrow",2),p([A({attribute:!1})],ce.prototype,"route",2),p([b()],ce.prototype,"waiting",2),p([b()],ce.prototype,"readOnly",2),p([b()],ce.prototype,"home",2),ce=p([y("mcp-steward-panel")],ce);export{ce as StewardPanel};
/*! Bundled license information:

@lit/reactive-element/css-tag.js:
  (**
   * @license
   * Copyright 2019 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)

@lit/reactive-element/reactive-element.js:
lit-html/lit-html.js:
lit-element/lit-element.js:
@lit/reactive-element/decorators/custom-element.js:
@lit/reactive-element/decorators/property.js:
@lit/reactive-element/decorators/state.js:
@lit/reactive-element/decorators/event-options.js:
@lit/reactive-element/decorators/base.js:
@lit/reactive-element/decorators/query.js:
@lit/reactive-element/decorators/query-all.js:
@lit/reactive-element/decorators/query-async.js:
@lit/reactive-element/decorators/query-assigned-nodes.js:
lit-html/directive.js:
lit-html/directives/repeat.js:
lit-html/async-directive.js:
  (**
   * @license
   * Copyright 2017 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)

lit-html/is-server.js:
  (**
   * @license
   * Copyright 2022 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)

@lit/reactive-element/decorators/query-assigned-elements.js:
lit-html/directives/keyed.js:
  (**
   * @license
   * Copyright 2021 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)

lit-html/directive-helpers.js:
lit-html/directives/live.js:
lit-html/directives/ref.js:
  (**
   * @license
   * Copyright 2020 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)

lit-html/directives/style-map.js:
  (**
   * @license
   * Copyright 2018 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)
*/
